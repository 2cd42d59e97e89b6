// Each running sum holds a register for the whole loop,
// and registers decide how many waves fit on a SIMD.
// Lower SUMS, and watch the occupancy rise.

#define SUMS 48

kernel void moments(global const float *in,
                    global float *out, int n)
{
    int i = get_global_id(0);
    float sums[SUMS] = {0};

    for (int j = 0; j < n; j++) {
        float x = in[j * n + i], power = 1;
        #pragma unroll
        for (int k = 0; k < SUMS; k++)
            sums[k] += power *= x;
    }
    #pragma unroll
    for (int k = 0; k < SUMS; k++)
        out[i * SUMS + k] = sums[k];
}
