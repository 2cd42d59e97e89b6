// The flags allow 24 VGPRs, and the window needs more, so
// some values wait in scratch memory. Raise the limit,
// and the spills go away.

#define WIDTH 32

kernel void smooth(global float *data, int rounds)
{
    global float *mine = data + get_global_id(0) * WIDTH;
    float window[WIDTH];

    #pragma unroll
    for (int k = 0; k < WIDTH; k++)
        window[k] = mine[k];

    for (int r = 0; r < rounds; r++) {
        #pragma unroll
        for (int k = 1; k < WIDTH; k++)
            window[k] = 0.5f * (window[k - 1] + window[k]);
    }
    #pragma unroll
    for (int k = 0; k < WIDTH; k++)
        mine[k] = window[k];
}
