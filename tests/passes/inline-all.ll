; RUN: opt -S -passes=inline-all %s | FileCheck %s
; Every call that is not recursive is inlined, whatever the callee asks for.

define internal i32 @twice(i32 %x) noinline {
  %y = shl i32 %x, 1
  ret i32 %y
}

; CHECK-LABEL: @caller(
; CHECK-NEXT: %y = shl i32 %x, 1
; CHECK-NEXT: ret i32 %y
define i32 @caller(i32 %x) {
  %a = call i32 @twice(i32 %x)
  ret i32 %a
}

define i32 @unchanged_recursion(i32 %x) {
  %y = call i32 @unchanged_recursion(i32 %x)
  ret i32 %y
}
