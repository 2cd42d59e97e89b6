; RUN: opt -S -passes=instsimplify %s | FileCheck %s
; It folds as instcombine does, but runs after lowering, so it makes no intrinsic.

; CHECK-LABEL: @constants(
; CHECK-NEXT: [[SUM:%.*]] = add i32 %x, 7
; CHECK-NEXT: ret i32 [[SUM]]
define i32 @constants(i32 %x) {
  %a = add i32 3, %x
  %b = add i32 %a, 4
  %c = mul i32 %b, 1
  ret i32 %c
}

define i32 @unchanged_minimum(i32 %x, i32 %y) {
  %less = icmp slt i32 %x, %y
  %least = select i1 %less, i32 %x, i32 %y
  ret i32 %least
}
