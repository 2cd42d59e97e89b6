; RUN: opt -S -passes=inline,globaldce %s | FileCheck %s

; CHECK-NOT: @twice
define internal i32 @twice(i32 %x) {
  %y = shl i32 %x, 1
  ret i32 %y
}

; CHECK: define internal i32 @kept(
define internal i32 @kept(i32 %x) noinline {
  ret i32 %x
}

define internal i32 @recursive(i32 %x) {
  %y = call i32 @recursive(i32 %x)
  ret i32 %y
}

; CHECK-LABEL: @caller(
; CHECK-NEXT: %y = shl i32 %x, 1
; CHECK-NEXT: call i32 @kept(i32 %y)
; CHECK-NEXT: call i32 @recursive(
define i32 @caller(i32 %x) {
  %a = call i32 @twice(i32 %x)
  %b = call i32 @kept(i32 %a)
  %c = call i32 @recursive(i32 %b)
  ret i32 %c
}

define i32 @unchanged_call_of_noinline(i32 %x) {
  %y = call i32 @kept(i32 %x)
  ret i32 %y
}
