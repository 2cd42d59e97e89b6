; RUN: kernelscope compile %s --target amdgpu --cpu gfx900 | FileCheck %s
; In IEEE mode, a minimum or maximum ignores only a quiet NaN.
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: least:
; CHECK: v_max_f32_e32 v0, v0, v0
; CHECK: v_max_f32_e32 v1, v1, v1
; CHECK: v_min_f32_e32 v0, v0, v1
define float @least(float %a, float %b) {
  %result = call float @llvm.minimumnum.f32(float %a, float %b)
  ret float %result
}

; A sum is quiet already.
; CHECK-LABEL: greatest:
; CHECK: v_add_f64
; CHECK-NEXT: v_max_f64 v[2:3], v[2:3], v[2:3]
; CHECK-NEXT: v_max_f64 v[0:1], v[0:1], v[2:3]
define double @greatest(double %a, double %b) {
  %sum = fadd double %a, 1.0
  %result = call double @llvm.maximumnum.f64(double %sum, double %b)
  ret double %result
}

; CHECK-LABEL: canonical:
; CHECK: v_max_f32_e32 v0, v0, v0
define float @canonical(float %a) {
  %result = call float @llvm.canonicalize.f32(float %a)
  ret float %result
}
