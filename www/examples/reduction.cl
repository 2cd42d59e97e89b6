// A work-group adds up its elements in local memory,
// with half as many items at work in each round.
// Take a barrier out, and Run reports the race.

#define GROUP 64

kernel void sum(global const int *in, global int *totals)
{
    local int partial[GROUP];
    int me = get_local_id(0);

    partial[me] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int step = GROUP / 2; step > 0; step /= 2) {
        if (me < step)
            partial[me] += partial[me + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (me == 0)
        totals[get_group_id(0)] = partial[0];
}
