// The kernel and the function each have a `count`, and
// the call stays. Argument names are symbols in HSAIL, so
// each must keep to its own scope.

__attribute__((noinline)) int triangle(int count)
{
    return count * (count + 1) / 2;
}

kernel void triangles(global int *out, int count)
{
    int i = get_global_id(0);
    out[i] = triangle(count + i);
}
