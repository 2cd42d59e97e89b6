; RUN: kernelscope compile %s --target amdgpu 2>&1 | FileCheck %s
; RUN: kernelscope run %s --kernel lanes --global 64 --local 64 --arg out='zeros(64)' --compare | FileCheck %s --check-prefix=LANES
; RUN: kernelscope run %s --kernel flush --cpu gfx803 --global 1 --arg p=-1e-40,1 --compare | FileCheck %s --check-prefix=FLUSH
; RUN: kernelscope compile %s --target ir | FileCheck %s --check-prefix=IR
target triple = "amdgcn-amd-amdhsa"

; CHECK-DAG: warning: the target feature '+cumode' is ignored
; CHECK-DAG: warning: the attribute 'amdgpu-ieee' is ignored
; CHECK-DAG: .amdhsa_wavefront_size32 0
; LANES: 30, 31, 32, 33,
define amdgpu_kernel void @lanes(ptr addrspace(1) %out) "target-cpu"="gfx1100" "target-features"="+dot7-insts,+wavefrontsize64,+cumode" "amdgpu-ieee"="false" {
  %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %item
  store i32 %lane, ptr addrspace(1) %place
  ret void
}

; Before gfx9 a maximum does not flush, so `canonicalize` needs code of its own.
; CHECK-DAG: .amdhsa_float_denorm_mode_32 0
; CHECK-DAG: .amdhsa_float_denorm_mode_16_64 0
; FLUSH: p = -1e-40, -0
; IR: @flush({{.*}} "denormal-fp-math"="preserve-sign,preserve-sign"
define amdgpu_kernel void @flush(ptr addrspace(1) %p) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %x = load float, ptr addrspace(1) %p
  %canonical = call float @llvm.canonicalize.f32(float %x)
  %second = getelementptr float, ptr addrspace(1) %p, i32 1
  store float %canonical, ptr addrspace(1) %second
  ret void
}
