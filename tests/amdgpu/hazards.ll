; RUN: kernelscope compile %s --target amdgpu --cpu gfx90a | FileCheck %s --check-prefix=SHIFT
; RUN: kernelscope compile %s --target amdgpu --cpu gfx1100 --wave-size 64 | FileCheck %s --check-prefix=MASK
target triple = "amdgcn-amd-amdhsa"

; The amount arrives in v7, the last of the eight VGPRs that a wave would get.
; SHIFT-LABEL: long_shift:
; SHIFT: v_lshlrev_b64 v[0:1], v{{[0-9]*[02468]}}, v[0:1]
define i64 @long_shift(i64 %value, <5 x i32> %unused, i32 %amount) {
  %wide = zext i32 %amount to i64
  %shifted = shl i64 %value, %wide
  ret i64 %shifted
}

; MASK-LABEL: mask_rewritten:
; MASK: v_cndmask_b32
; MASK: v_cmp_lt_u32_e32 vcc
; MASK-NEXT: s_waitcnt_depctr 0xfffd
; MASK: v_cndmask_b32
define i32 @mask_rewritten(i32 %a, i32 %b, i32 %c) {
  %first = icmp ult i32 %a, %b
  %chosen = select i1 %first, i32 %c, i32 7
  %second = icmp ult i32 %chosen, %b
  %result = select i1 %second, i32 %a, i32 9
  ret i32 %result
}
