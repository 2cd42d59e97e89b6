// RUN: kernelscope run %s --global 1 --arg 'image=iota(4)' --arg given=nearest,normalized,repeat --arg at=1.999,0.4999,-0.25 --arg 'out=zeros(4)' --compare | FileCheck %s
// RUN: kernelscope run %s --global 1 --arg 'image=iota(4)' --arg given=nearest,normalized,repeat --arg at=1.999,0.4999,-0.25 --arg 'out=zeros(4)' --compare --cpu gfx1201 | FileCheck %s
// RUN: kernelscope compile %s --target dxil | FileCheck %s --check-prefix=DXIL
// Each coordinate is within 1/512 of the next texel, or on a tie in the mirror image. All four must read texel 1.

// CHECK: out = 4, 4, 4, 4
// DXIL: ; RoundNi
// DXIL: ; SampleLevel
kernel void sample(read_only image1d_t image, sampler_t given, global float *at, global float *out) {
    const sampler_t in_texels = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    const sampler_t normalized = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    const sampler_t mirrored = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_NEAREST;
    out[0] = read_imagef(image, in_texels, at[0]).x;
    out[1] = read_imagef(image, normalized, at[1]).x;
    out[2] = read_imagef(image, given, at[1]).x;
    out[3] = read_imagef(image, mirrored, at[2]).x;
}
