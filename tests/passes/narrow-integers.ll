; RUN: opt -S -passes=narrow-integers,dce %s | FileCheck %s
; Arithmetic in 64 bits moves to 32 where its values fit.

; CHECK-LABEL: @fits(
; CHECK: [[PRODUCT:%.*]] = mul {{.*}}i32
; CHECK-NEXT: %product = zext i32 [[PRODUCT]] to i64
define i64 @fits(i16 %x, i8 %y) {
  %a = zext i16 %x to i64
  %b = zext i8 %y to i64
  %product = mul i64 %a, %b
  ret i64 %product
}

define i64 @unchanged_product_of_40_bits(i32 %x, i8 %y) {
  %a = zext i32 %x to i64
  %b = zext i8 %y to i64
  %product = mul nuw nsw i64 %a, %b
  ret i64 %product
}
