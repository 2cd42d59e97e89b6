; RUN: kernelscope compile %s --target amdgpu --cpu gfx942 | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; The factor is in v2, and the instruction names v3 too.
; CHECK: v_pk_mul_f32 v[0:1], v[0:1], v[2:3] op_sel_hi:[1,0]
; CHECK: NumVgprs: 4
define <2 x float> @scaled(<2 x float> %pair, float %factor) {
  %first = insertelement <2 x float> poison, float %factor, i32 0
  %both = insertelement <2 x float> %first, float %factor, i32 1
  %product = fmul <2 x float> %pair, %both
  ret <2 x float> %product
}
