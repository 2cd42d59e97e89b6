// RUN: kernelscope compile %s --target hsail | FileCheck %s

// CHECK: extension "IMAGE";
// CHECK: readonly_samp &sampler = samp(coord = unnormalized, filter = nearest, addressing = clamp_to_edge);
// CHECK: kernarg_roimg %from,
// CHECK: queryimage_2d_height_u32_roimg
// CHECK: rdimage_v4_2d_f32_roimg_s32
// CHECK: rdimage_v4_2d_f32_roimg_f32 {{.*}}, (0F3e800000, 0F3f000000);
// CHECK: stimage_v4_2d_f32_woimg_u32
constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void blend(read_only image2d_t from, sampler_t smooth, write_only image2d_t to) {
    int2 at = (int2)(get_global_id(0), get_image_height(from));
    float4 exact = read_imagef(from, edge, at);
    write_imagef(to, at, exact + read_imagef(from, smooth, (float2)(0.25f, 0.5f)));
}

// CHECK: ldimage_v4_2d_s32_roimg_u32
// CHECK: stimage_v4_2d_u32_woimg_u32
kernel void signs(read_only image2d_t from, write_only image2d_t to) {
    write_imageui(to, (int2)(0), abs(read_imagei(from, (int2)(0))));
}
