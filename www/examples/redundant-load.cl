// The source reads `scale[0]` twice, and the code once.
// The list of passes counts the lines that hold "load".
// Without `restrict`, the first store might change it.

kernel void stretch(global float *restrict out,
                    global const float *restrict scale)
{
    int i = 2 * get_global_id(0);
    out[i] = scale[0] * i;
    out[i + 1] = scale[0] + i;
}
