// RUN: kernelscope compile %s --target hsail | FileCheck %s
// RUN: kernelscope compile %s --target spirv | FileCheck %s --check-prefix=SPIRV
// RUN: kernelscope compile %s --target dxil | FileCheck %s --check-prefix=DXIL
// RUN: kernelscope compile %s --target amdgpu | FileCheck %s --check-prefix=AMDGPU
// RUN: kernelscope run %s --compare --global 1 --arg 'floats=zeros(5)' --arg 'words=zeros(5)' | FileCheck %s --check-prefix=VALUES

// CHECK: st_global_align(4)_f32 0F3f7fffff,
// CHECK: st_global_align(4)_f32 0F40000000,
// CHECK: st_global_align(4)_f32 0F3f800000,
// CHECK: st_global_align(4)_u32 1,
// CHECK: st_global_align(4)_u32 0,
// CHECK: laneid_u32
// CHECK: popcount_u32_b32
// SPIRV: popcount
// DXIL: Countbits
// AMDGPU: v_mbcnt_lo
// VALUES: floats = 0.99999994, 0, 2, 0, 1{{$}}
// VALUES: words = 1, 0, 0, 0, 0{{$}}
kernel void compute(global float *floats, global uint *words, uint mask) {
    floats[0] = __builtin_amdgcn_fractf(-0x1p-40f);
    floats[2] = __builtin_amdgcn_fmed3f(3, 1, 2);
    floats[4] = __builtin_amdgcn_fmed3f(3, NAN, 1);
    words[0] = __builtin_amdgcn_classf(-0.0f, 1 << 5);
    words[2] = __builtin_amdgcn_classf(-0.0f, ~(1 << 5));
    words[4] = __builtin_amdgcn_mbcnt_hi(mask, __builtin_amdgcn_mbcnt_lo(mask, 0));
}
