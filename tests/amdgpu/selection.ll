; RUN: kernelscope compile %s --target amdgpu --cpu gfx900 | FileCheck %s --check-prefixes=CHECK,GFX9
; RUN: kernelscope compile %s --target amdgpu --cpu gfx1100 | FileCheck %s --check-prefixes=CHECK,GFX11
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: modifiers:
; CHECK: v_mul_f32_e64 v0, -|v0|, v1
define float @modifiers(float %a, float %b) {
  %size = call float @llvm.fabs.f32(float %a)
  %negative = fneg float %size
  %product = fmul float %negative, %b
  ret float %product
}

; CHECK-LABEL: three_operands:
; CHECK: v_lshl_add_u32 v0, v0, 3, v1
define i32 @three_operands(i32 %a, i32 %b) {
  %shifted = shl i32 %a, 3
  %sum = add i32 %shifted, %b
  ret i32 %sum
}

; CHECK-LABEL: field:
; CHECK: v_bfe_u32 v0, v0, 5, 7
define i32 @field(i32 %a) {
  %shifted = lshr i32 %a, 5
  %field = and i32 %shifted, 127
  ret i32 %field
}

; CHECK-LABEL: clamp:
; CHECK: v_med3_i32 v0, v0, -4, 9
define i32 @clamp(i32 %a) {
  %above = call i32 @llvm.smax.i32(i32 %a, i32 -4)
  %within = call i32 @llvm.smin.i32(i32 %above, i32 9)
  ret i32 %within
}

; CHECK-LABEL: saturate:
; CHECK: v_mul_f32_e64 v0, v0, v1 clamp
define float @saturate(float %a, float %b) {
  %product = fmul float %a, %b
  %above = call float @llvm.maxnum.f32(float %product, float 0.0)
  %within = call float @llvm.minnum.f32(float %above, float 1.0)
  ret float %within
}

; CHECK-LABEL: builtins:
; CHECK: v_div_scale_f32
; CHECK: v_div_fmas_f32
; CHECK: v_cvt_pk{{_?}}norm_i16_f32
; CHECK: ds_inc_rtn_u32
define i32 @builtins(float %a, float %b, ptr addrspace(3) %counter) {
  %step = call { float, i1 } @llvm.amdgcn.div.scale.f32(float %a, float %b, i1 true)
  %scaled = extractvalue { float, i1 } %step, 0
  %flag = extractvalue { float, i1 } %step, 1
  %sum = call float @llvm.amdgcn.div.fmas.f32(float %scaled, float %a, float %b, i1 %flag)
  %pair = call <2 x i16> @llvm.amdgcn.cvt.pknorm.i16(float %sum, float %b)
  %word = bitcast <2 x i16> %pair to i32
  %old = call i32 @llvm.amdgcn.atomic.inc.i32.p3(ptr addrspace(3) %counter, i32 %word, i32 0, i32 0, i1 false)
  ret i32 %old
}

; CHECK-LABEL: narrow_factors:
; CHECK: v_mad_u32_u24
define i32 @narrow_factors(i16 zeroext %a, i16 zeroext %b, i32 %c) {
  %left = zext i16 %a to i32
  %right = zext i16 %b to i32
  %product = mul i32 %left, %right
  %sum = add i32 %product, %c
  ret i32 %sum
}

; Before gfx10 an instruction of three operands has no room for a literal.
; CHECK-LABEL: literal:
; GFX9: s_mov_b32 [[TEN:s[0-9]+]], 0x41200000
; GFX9: v_fma_f32 v0, v0, v1, [[TEN]]
; GFX11: v_fma_f32 v0, v0, v1, 0x41200000
define float @literal(float %a, float %b) {
  %result = call float @llvm.fma.f32(float %a, float %b, float 10.0)
  ret float %result
}

; CHECK-LABEL: independent:
; GFX11: v_dual_add_f32 v0, v0, v2 :: v_dual_mul_f32 v1, v1, v3
define { float, float } @independent(float %a, float %b, float %c, float %d) {
  %sum = fadd float %a, %c
  %product = fmul float %b, %d
  %first = insertvalue { float, float } poison, float %sum, 0
  %both = insertvalue { float, float } %first, float %product, 1
  ret { float, float } %both
}

; CHECK-LABEL: assembly:
; CHECK: v_add_f32 v0, s{{[0-9]+}}, v0
define float @assembly(float %a) {
  %sum = call float asm "v_add_f32 $0, $1, $2", "=v,s,v"(float 3.0, float %a)
  ret float %sum
}

declare float @llvm.fabs.f32(float)
declare float @llvm.fma.f32(float, float, float)
declare i32 @llvm.smax.i32(i32, i32)
declare i32 @llvm.smin.i32(i32, i32)
declare float @llvm.maxnum.f32(float, float)
declare float @llvm.minnum.f32(float, float)
declare { float, i1 } @llvm.amdgcn.div.scale.f32(float, float, i1)
declare float @llvm.amdgcn.div.fmas.f32(float, float, float, i1)
declare <2 x i16> @llvm.amdgcn.cvt.pknorm.i16(float, float)
declare i32 @llvm.amdgcn.atomic.inc.i32.p3(ptr addrspace(3), i32, i32, i32, i1)
