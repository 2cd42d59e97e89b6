// With --compare, the values are those of the interpreter at -O0, and the optimised IR and the simulator must agree.
// Texel (x, y) of an `iota(2x2)` image holds 4 * (2y + x) in its first channel.

// RUN: kernelscope run %s --compare --cpu gfx803 --kernel nearest --global 4 --arg 'in=iota(2x2)' | FileCheck %s --check-prefix=NEAREST
// RUN: kernelscope run %s --compare --cpu gfx1100 --kernel nearest --global 4 --arg 'in=iota(2x2)' | FileCheck %s --check-prefix=NEAREST
// NEAREST: edge = 9, 9, 13, 13{{$}}
// NEAREST: border = 0, 9, 13, 0{{$}}
kernel void nearest(read_only image2d_t in, global float *edge, global float *border) {
    const sampler_t to_edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    const sampler_t to_border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
    int i = get_global_id(0);
    edge[i] = read_imagef(in, to_edge, (int2)(i - 1, 1)).y;
    border[i] = read_imagef(in, to_border, (int2)(i - 1, 1)).y;
}

// RUN: kernelscope run %s --compare --cpu gfx900 --kernel blend --global 3 --arg 'in=iota(2x2)' --arg how=linear,normalized,repeat | FileCheck %s --check-prefix=BLEND
// RUN: kernelscope run %s --compare --cpu gfx1200 --kernel blend --global 3 --arg 'in=iota(2x2)' --arg how=linear,normalized,repeat | FileCheck %s --check-prefix=BLEND
// BLEND: out = 4, 6, 8{{$}}
kernel void blend(read_only image2d_t in, sampler_t how, global float *out) {
    int i = get_global_id(0);
    out[i] = read_imagef(in, how, (float2)(1.25f + 0.25f * i, 0.5f)).x;
}

// RUN: kernelscope run %s --compare --cpu gfx900 --kernel transpose --global 2x2 --arg 'in=int:iota(2x2)' --arg 'out=int:zeros(2x2)' | FileCheck %s --check-prefix=TRANSPOSE
// RUN: kernelscope run %s --compare --cpu gfx1030 --kernel transpose --global 2x2 --arg 'in=int:iota(2x2)' --arg 'out=int:zeros(2x2)' | FileCheck %s --check-prefix=TRANSPOSE
// TRANSPOSE: out = {0, -1, -2, -3}, {-8, -9, -10, -11}, {-4, -5, -6, -7}, {-12, -13, -14, -15}
kernel void transpose(read_only image2d_t in, write_only image2d_t out) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagei(out, at.yx, -read_imagei(in, at));
}

// RUN: kernelscope run %s --compare --cpu gfx900 --kernel measure --global 1 --arg 'in=iota(4x3x2)' --arg 'out=zeros(4)' | FileCheck %s --check-prefix=MEASURE
// RUN: kernelscope run %s --compare --cpu gfx1100 --kernel measure --global 1 --arg 'in=iota(4x3x2)' --arg 'out=zeros(4)' | FileCheck %s --check-prefix=MEASURE
// MEASURE: out = 4, 3, 2, 92{{$}}
kernel void measure(read_only image3d_t in, global int *out) {
    vstore3(get_image_dim(in).xyz, 0, out);
    out[3] = read_imagef(in, (int4)(3, 2, 1, 0)).x;
}

// Where the image is flipped, the edge between two texels still belongs to the later one.
// RUN: kernelscope run %s --compare --cpu gfx900 --kernel mirror --global 8 --arg 'in=iota(2x2)' | FileCheck %s --check-prefix=MIRROR
// MIRROR: out = 4, 4, 0, 4, 4, 4, 0, 4{{$}}
kernel void mirror(read_only image2d_t in, global float *out) {
    const sampler_t flipping = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_NEAREST;
    int i = get_global_id(0);
    out[i] = read_imagef(in, flipping, (float2)(0.5f * i - 1, 0)).x;
}

// A layer is rounded to even and clamped, whatever the sampler says.
// RUN: kernelscope run %s --compare --cpu gfx900 --kernel layer --global 6 --arg 'in=iota(1x1x3)' | FileCheck %s --check-prefix=LAYER
// LAYER: out = 0, 0, 0, 8, 8, 8{{$}}
kernel void layer(read_only image2d_array_t in, global float *out) {
    const sampler_t repeating = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
    int i = get_global_id(0);
    out[i] = read_imagef(in, repeating, (float4)(0.5f, 0.5f, i - 1.5f, 0)).x;
}

// RUN: kernelscope run %s --compare --cpu gfx900 --kernel channels --global 1 --arg 'in=uchar:iota(1x1)' --arg 'out=zeros(2)' | FileCheck %s --check-prefix=CHANNELS
// CHANNELS: out = 1, 1{{$}}
kernel void channels(read_only image2d_t in, global int *out) {
    out[0] = get_image_channel_data_type(in) == CLK_UNORM_INT8;
    out[1] = get_image_channel_order(in) == CLK_RGBA;
}
