; RUN: opt -S -passes=sink %s | FileCheck %s
; A computation moves down into the one branch that uses it.

; CHECK-LABEL: @one_user(
; CHECK: then:
; CHECK-NEXT: %product = mul
define void @one_user(ptr %p, i1 %c, i32 %x) {
entry:
  %product = mul i32 %x, %x
  br i1 %c, label %then, label %end
then:
  store i32 %product, ptr %p
  br label %end
end:
  ret void
}

define void @unchanged_load_before_a_store(ptr %p, ptr %q, i1 %c) {
entry:
  %old = load i32, ptr %p
  store i32 0, ptr %p
  br i1 %c, label %then, label %end
then:
  store i32 %old, ptr %q
  br label %end
end:
  ret void
}
