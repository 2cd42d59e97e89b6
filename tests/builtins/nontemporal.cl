// RUN: kernelscope compile %s --target amdgpu --cpu gfx900 | FileCheck %s --check-prefix=GFX9
// RUN: kernelscope compile %s --target amdgpu --cpu gfx942 | FileCheck %s --check-prefix=GFX942
// RUN: kernelscope compile %s --target amdgpu --cpu gfx1030 | FileCheck %s --check-prefix=GFX10
// RUN: kernelscope compile %s --target amdgpu --cpu gfx1100 | FileCheck %s --check-prefix=GFX11
// RUN: kernelscope compile %s --target amdgpu --cpu gfx1201 | FileCheck %s --check-prefix=GFX12
// RUN: kernelscope compile %s --target spirv | FileCheck %s --check-prefix=SPIRV
// RUN: kernelscope compile %s --target ir | FileCheck %s --check-prefix=IR
// The cache bits are those that LLVM's AMDGPU guide gives, and they survive the merging of neighbours.

// GFX9: global_load_dwordx2 {{.*}} glc slc
// GFX9: global_store_dword {{.*}} glc slc
// GFX942: global_load_dwordx2 {{.*}} nt
// GFX942: global_store_dword {{.*}} nt
// GFX10: global_load_dwordx2 {{.*}}] slc
// GFX10: global_store_dword {{.*}} glc slc
// GFX11: global_load_b64 {{.*}}] slc dlc
// GFX11: global_store_b32 {{.*}} glc slc dlc
// GFX12: global_load_b64 {{.*}} th:TH_LOAD_NT
// GFX12: global_store_b32 {{.*}} th:TH_STORE_NT
// SPIRV: OpLoad %uint %{{.*}} Aligned|Nontemporal 4
// IR: store i32 {{.*}}, !nontemporal
kernel void stream(global int *out, global const int *in) {
    in += 2 * get_local_id(0);
    __builtin_nontemporal_store(__builtin_nontemporal_load(in) + __builtin_nontemporal_load(in + 1), out + get_local_id(0));
}
