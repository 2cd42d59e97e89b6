// GPUs have no integer divider. A constant divisor becomes
// a multiplication; any other takes a long sequence.
// Each band of colour is one line's instructions.

kernel void divide(global uint *out, uint divisor)
{
    uint i = get_global_id(0);
    uint by_eight = i / 8;
    uint by_seven = i / 7;
    uint by_any = i / divisor;
    out[i] = by_eight + by_seven + by_any;
}
