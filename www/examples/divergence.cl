// All lanes of a wave agree on `mode`, so that test is a
// scalar jump. They disagree on `value`, so the wave runs
// both sides, with some lanes masked off in `exec`.

kernel void route(global int *data, global int *odd,
                  global int *sum, int mode)
{
    int i = get_global_id(0);
    int value = data[i];

    if (mode == 0)
        return;

    if (value & 1)
        odd[i] = 3 * value + 1;
    else
        atomic_add(sum, value / 2);
}
