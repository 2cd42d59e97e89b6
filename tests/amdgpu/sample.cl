// RUN: kernelscope compile %s --target amdgpu --cpu gfx90a | FileCheck %s --check-prefix=CODE
// RUN: kernelscope run %s --compare --cpu gfx90a --global 2 --arg 'in=iota(2x2)' --arg how=nearest | FileCheck %s

// gfx90a has no image_sample_lz.
// CODE: image_sample v
// CHECK: out = 9, 13{{$}}
kernel void look(read_only image2d_t in, sampler_t how, global float *out) {
    out[get_global_id(0)] = read_imagef(in, how, (int2)(get_global_id(0), 1)).y;
}
