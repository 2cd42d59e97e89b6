// A Sobel filter. The sampler clamps reads at the border,
// so the kernel needs no tests of its own.

constant sampler_t nearest =
    CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

#define AT(dx, dy) read_imagef(in, nearest, p + (int2)(dx, dy))

kernel void edges(read_only image2d_t in,
                  write_only image2d_t out)
{
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 across = AT(1, -1) + 2 * AT(1, 0) + AT(1, 1)
                  - AT(-1, -1) - 2 * AT(-1, 0) - AT(-1, 1);
    float4 down = AT(-1, 1) + 2 * AT(0, 1) + AT(1, 1)
                - AT(-1, -1) - 2 * AT(0, -1) - AT(1, -1);
    write_imagef(out, p, fabs(across) + fabs(down));
}
