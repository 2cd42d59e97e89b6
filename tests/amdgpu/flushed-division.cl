// RUN: kernelscope run %s --target amdgpu --cpu gfx600 -cl-denorms-are-zero -cl-fp32-correctly-rounded-divide-sqrt --global 6 --arg x=0x0c09f203,0x0c21f3b7,0x3f800000,0x80000000,0x7f800000,0x7f000000 --arg y=0x3e379a05,0x388e933d,0,0x40400000,0xc0400000,0x3e800000 --arg out=zeros | FileCheck %s
// RUN: kernelscope run %s --target amdgpu --cpu gfx900 -cl-denorms-are-zero -cl-fp32-correctly-rounded-divide-sqrt --global 6 --arg x=0x0c09f203,0x0c21f3b7,0x3f800000,0x80000000,0x7f800000,0x7f000000 --arg y=0x3e379a05,0x388e933d,0,0x40400000,0xc0400000,0x3e800000 --arg out=zeros | FileCheck %s
// RUN: kernelscope run %s --target amdgpu --cpu gfx1200 -cl-denorms-are-zero -cl-fp32-correctly-rounded-divide-sqrt --global 6 --arg x=0x0c09f203,0x0c21f3b7,0x3f800000,0x80000000,0x7f800000,0x7f000000 --arg y=0x3e379a05,0x388e933d,0,0x40400000,0xc0400000,0x3e800000 --arg out=zeros | FileCheck %s
// A quotient is rounded correctly even where its residual is subnormal, and those are flushed.

// CHECK: out = 222320420, 319907169, 2139095040, 2147483648, 4286578688, 2139095040
kernel void quotients(global uint *out, global const uint *x, global const uint *y) {
    size_t i = get_global_id(0);
    out[i] = as_uint(as_float(x[i]) / as_float(y[i]));
}
