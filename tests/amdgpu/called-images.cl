// RUN: kernelscope run %s --compare --cpu gfx900 --global 2 --arg 'in=iota(2x2)' --arg how=nearest | FileCheck %s
// RUN: kernelscope run %s --compare --cpu gfx1100 --global 2 --arg 'in=iota(2x2)' --arg how=nearest | FileCheck %s
// A called function cannot know that all lanes have the same image and sampler.

__attribute__((noinline)) float texel(read_only image2d_t in, sampler_t how, int x) {
    return read_imagef(in, how, (int2)(x, 1)).y;
}

// CHECK: out = 9, 13{{$}}
kernel void look(read_only image2d_t in, sampler_t how, global float *out) {
    out[get_global_id(0)] = texel(in, how, get_global_id(0));
}
