// Here the arguments hold only the struct's address.

typedef struct { int low, high; } Range;

kernel void width(global int *out, global Range *range)
{
    *out = range->high - range->low;
}
