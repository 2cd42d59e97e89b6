; RUN: opt -S -passes=reassociate,dce %s | FileCheck %s

; CHECK-LABEL: @cancels(
; CHECK-NEXT: = add i32 %y, 3
; CHECK-NEXT: ret
define i32 @cancels(i32 %x, i32 %y) {
  %a = add i32 %x, 3
  %b = add i32 %a, %y
  %c = sub i32 %b, %x
  ret i32 %c
}

; Nothing is saved, so the promise that it does not wrap stays.
; CHECK-LABEL: @kept(
; CHECK-NEXT: %next = add nsw i32 %x, 1
define i32 @kept(i32 %x) {
  %next = add nsw i32 %x, 1
  %square = mul i32 %next, %next
  ret i32 %square
}

define float @unchanged_floats(float %x, float %y) {
  %a = fadd float %x, 1.0
  %b = fadd float %a, %y
  %c = fadd float %b, 2.0
  ret float %c
}
