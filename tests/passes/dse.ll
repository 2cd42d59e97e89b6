; RUN: opt -S -passes=dse %s | FileCheck %s
; A store goes if it is overwritten before anything can read it.

; CHECK-LABEL: @overwritten(
; CHECK-NEXT: store i32 2, ptr %p
; CHECK-NEXT: ret void
define void @overwritten(ptr %p) {
  store i32 1, ptr %p
  store i32 2, ptr %p
  ret void
}

define void @unchanged_load_that_may_alias(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %seen = load i32, ptr %q
  store i32 %seen, ptr %p
  ret void
}

define void @unchanged_narrower_store(ptr %p) {
  store i32 1, ptr %p
  store i16 2, ptr %p
  ret void
}
