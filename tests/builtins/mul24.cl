// RUN: kernelscope compile %s --target hsail | FileCheck %s --check-prefix=HSAIL
// RUN: kernelscope compile %s --target spirv | FileCheck %s --check-prefix=SPIRV
// RUN: kernelscope compile %s --target dxil | FileCheck %s --check-prefix=DXIL

// HSAIL: mul24_s32
// HSAIL: mad24_u32
// SPIRV: OpExtInst %uint %std s_mul24 %a %b
// SPIRV-NOT: u_mul24
// SPIRV: OpExtInst %uint %std u_mad24 %x %y %z
// DXIL: mul i32 %a, %b
// DXIL: mul i32 %x, %y
kernel void narrow(global int *out, int a, int b, uint x, uint y, uint z) {
    out[0] = mul24(a, b);
    out[1] = mad24(x, y, z);
}

// A product that is read twice stays apart from its sum.
// HSAIL: mul24_u32
// HSAIL-NEXT: add_u32
// SPIRV: %product = OpExtInst %uint %std u_mul24
// SPIRV: OpIAdd %uint %product
kernel void shared(global uint *out, uint x, uint y, uint z) {
    uint product = mul24(x, y);
    out[0] = product;
    out[1] = product + z;
}
