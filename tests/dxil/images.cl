// RUN: kernelscope compile %s --target dxil | FileCheck %s

// CHECK-DAG: ; byte 32: the CLK_ bits of smooth
// CHECK-DAG: ; t0: Texture2D from
// CHECK-DAG: ; s1: SamplerState smooth
// CHECK-DAG: ; u2: RWTexture2D to
// A literal sampler that only clamps needs no binding.
// CHECK-NOT: space1
// CHECK: ; IMin
// CHECK: @dx.op.textureLoad.f32(i32 66, %dx.types.Handle %from, i32 0,
// CHECK: @dx.op.sampleLevel.f32(i32 62, %dx.types.Handle %from, %dx.types.Handle %smooth, float %
// CHECK: @dx.op.textureStore.f32(i32 67, %dx.types.Handle %to,
constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void blend(read_only image2d_t from, sampler_t smooth, write_only image2d_t to) {
    int2 at = (int2)(get_global_id(0), get_image_height(from));
    float4 exact = read_imagef(from, edge, at);
    write_imagef(to, at, exact + read_imagef(from, smooth, (float2)(0.25f, 0.5f)));
}

// CHECK: ; byte 36: the data type and channel order of image
// CHECK: extractvalue %dx.types.CBufRet.i32 %{{.*}}, 2
kernel void order(global int *out, read_only image2d_t image, int bias) { *out = get_image_channel_order(image) + bias; }

// CHECK: ; integers: cs_6_7
// CHECK: !{i32 0, i64 8589934592, i32 4,
kernel void integers(read_only image2d_t from, sampler_t nearest, write_only image2d_t to) {
    write_imageui(to, (int2)(0), read_imageui(from, nearest, (float2)(0.5f)));
}

// A sampler state takes normalised coordinates, so this one's bits are 0x22 + 1.
// CHECK: ; s35, space1: SamplerState
// CHECK: [[X:%.*]] = fdiv float 3.000000e+00,
// CHECK: @dx.op.sampleLevel.f32({{.*}} float [[X]],
kernel void in_texels(read_only image1d_t from, global float4 *out) {
    const sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
    *out = read_imagef(from, linear, 3.0f);
}
