// RUN: kernelscope compile %s --target spirv | FileCheck %s

// CHECK: %image2d_ro = OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly
// CHECK: OpConstantSampler %sampler ClampToEdge 0 Nearest
// CHECK: OpImageQuerySizeLod %v2uint %from %uint_0
// CHECK: [[PAIR:%.*]] = OpSampledImage %sampled_image2d_ro %from %smooth
// CHECK: OpImageSampleExplicitLod %v4float [[PAIR]] %{{.*}} Lod %float_0
// CHECK: OpImageWrite %to %at
constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void blend(read_only image2d_t from, sampler_t smooth, write_only image2d_t to) {
    int2 at = (int2)(get_global_id(0), get_image_height(from));
    float4 exact = read_imagef(from, edge, at);
    write_imagef(to, at, exact + read_imagef(from, smooth, (float2)(0.25f, 0.5f)));
}
