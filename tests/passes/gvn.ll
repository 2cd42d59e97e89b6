; RUN: opt -S -passes=gvn %s | FileCheck %s
; A load goes unless something in between may have written its bytes.

; CHECK-LABEL: @other_space(
; CHECK: %sum = add i32 %a, %a
define i32 @other_space(ptr addrspace(1) %p, ptr addrspace(3) %q) {
  %a = load i32, ptr addrspace(1) %p
  store i32 0, ptr addrspace(3) %q
  %b = load i32, ptr addrspace(1) %p
  %sum = add i32 %a, %b
  ret i32 %sum
}

; CHECK-LABEL: @may_alias(
; CHECK: %sum = add i32 %a, %b
define i32 @may_alias(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = load i32, ptr addrspace(1) %p
  store float 0.0, ptr addrspace(1) %q
  %b = load i32, ptr addrspace(1) %p
  %sum = add i32 %a, %b
  ret i32 %sum
}

; CHECK-LABEL: @barrier(
; CHECK: ret i32 %b
define i32 @barrier(ptr addrspace(3) %p) {
  store i32 1, ptr addrspace(3) %p
  call void @cl.barrier(i32 2, i32 1)
  %b = load i32, ptr addrspace(3) %p
  ret i32 %b
}

; CHECK-LABEL: @written_in_loop(
; CHECK: loop:
; CHECK-NEXT: %b = load
define void @written_in_loop(ptr %p, i1 %c) {
entry:
  store i32 1, ptr %p
  br label %loop
loop:
  %b = load i32, ptr %p
  %next = add i32 %b, 1
  store i32 %next, ptr %p
  br i1 %c, label %loop, label %end
end:
  ret void
}

; The survivor keeps only the promises that both made.
; CHECK-LABEL: @commuted(
; CHECK-NEXT: %a = add i32 %x, %y
; CHECK-NEXT: %both = mul i32 %a, %a
define i32 @commuted(i32 %x, i32 %y) {
  %a = add nsw i32 %x, %y
  %b = add i32 %y, %x
  %both = mul i32 %a, %b
  ret i32 %both
}

define i32 @unchanged_load_after_a_store_that_may_alias(ptr %p, ptr %q) {
  %before = load i32, ptr %p
  store i32 1, ptr %q
  %after = load i32, ptr %p
  %sum = add i32 %before, %after
  ret i32 %sum
}
