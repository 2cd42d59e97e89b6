// A struct by value lies in the arguments themselves.
// A compiler once gave this the same code as a pointer.

typedef struct { int low, high; } Range;

kernel void width(global int *out, Range range)
{
    *out = range.high - range.low;
}
