// RUN: kernelscope run %s --global 3 --arg 'image=iota(5x1)' --arg given=nearest,normalized,repeat --arg at=-1e-9,2.6,-0.3 --arg 'out=zeros(6)' --compare --cpu gfx1030 | FileCheck %s
// OpenCL takes a coordinate's fraction first, in float. That of -1e-9 is 1, and that of 2.6 is just under 0.6.

const sampler_t repeating = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;

// CHECK: out = 0, 0, 8, 8, 12, 12
kernel void k(read_only image2d_t image, sampler_t given, global const float *at, global float *out) {
    int i = get_global_id(0);
    out[2 * i] = read_imagef(image, repeating, (float2)(at[i], 0.5f)).x;
    out[2 * i + 1] = read_imagef(image, given, (float2)(at[i], 0.5f)).x;
}
