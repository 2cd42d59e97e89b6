// Neighbouring points escape after different numbers of
// steps, and a wave loops until its last lane is done.
// Run it on the simulator to see the share of lanes in use.

kernel void mandelbrot(global int *steps)
{
    int x = get_global_id(0), width = get_global_size(0);
    int y = get_global_id(1), height = get_global_size(1);
    float2 c = (float2)(3.0f * x / width - 2.2f,
                        2.4f * y / height - 1.2f);
    float2 z = 0;

    int n = 0;
    for (; n < 24 && dot(z, z) < 4; n++)
        z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
    steps[y * width + x] = n;
}
