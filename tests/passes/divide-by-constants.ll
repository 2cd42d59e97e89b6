; RUN: opt -S -passes=divide-by-constants %s | FileCheck %s
; A division by a constant becomes a multiplication.

; CHECK-LABEL: @tenth(
; CHECK-NEXT: [[HIGH:%.*]] = call i32 @cl.umul_hi.i32(i32 %x, i32 -858993459)
; CHECK-NEXT: [[QUOTIENT:%.*]] = lshr i32 [[HIGH]], 3
; CHECK-NEXT: ret i32 [[QUOTIENT]]
define i32 @tenth(i32 %x) {
  %quotient = udiv i32 %x, 10
  ret i32 %quotient
}

define i32 @unchanged_constant_dividend(i32 %x) {
  %quotient = udiv i32 10, %x
  ret i32 %quotient
}
