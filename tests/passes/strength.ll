; RUN: opt -S -passes=instcombine %s | FileCheck %s
; A division by a power of two is a multiplication, unless a target could flush the factor to zero.

; CHECK: %normal = fmul float %x, 0x3810000000000000
; CHECK: %subnormal = fdiv float %normal, 0x47E0000000000000
define float @halve(float %x) {
  %normal = fdiv float %x, 0x47D0000000000000
  %subnormal = fdiv float %normal, 0x47E0000000000000
  ret float %subnormal
}

; CHECK-LABEL: @shifted(
; CHECK:       %quotient = lshr i32 %x, %n
; CHECK:       %rest = and i32 %quotient,
; CHECK:       %signed = sdiv i32 %y, %power
define i32 @shifted(i32 %x, i32 %y, i32 %n) {
  %power = shl i32 1, %n
  %quotient = udiv i32 %x, %power
  %rest = urem i32 %quotient, %power
  %signed = sdiv i32 %y, %power
  %sum = add i32 %rest, %signed
  ret i32 %sum
}

; Adding -0 changes no product, but adding +0 does.
; CHECK-LABEL: @products(
; CHECK-NEXT:    %product = fmul float %x, %y
; CHECK-NEXT:    %kept = call float @llvm.fma.f32(float %product, float %y, float 0.0
; CHECK-NEXT:    %negated = fmul float %kept, -3.0
define float @products(float %x, float %y) {
  %product = call float @llvm.fma.f32(float %x, float %y, float -0.0)
  %kept = call float @llvm.fma.f32(float %product, float %y, float 0.0)
  %tripled = fmul float %kept, 3.0
  %negated = fneg float %tripled
  ret float %negated
}

declare float @llvm.fma.f32(float, float, float)
