// Counting in local memory first leaves one global atomic
// for each bin of a group, not one for each element.

#define BINS 16

kernel void histogram(global const uint *in, global uint *bins)
{
    local uint counts[BINS];
    int me = get_local_id(0);

    if (me < BINS)
        counts[me] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    atomic_inc(&counts[in[get_global_id(0)] % BINS]);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (me < BINS)
        atomic_add(&bins[me], counts[me]);
}
