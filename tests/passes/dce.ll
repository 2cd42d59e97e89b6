; RUN: opt -S -passes=dce,dse %s | FileCheck %s

; CHECK-LABEL: @unused_loads(
; CHECK-NEXT: %kept = load volatile i32, ptr %p
; CHECK-NEXT: ret void
define void @unused_loads(ptr %p) {
  %dead = load i32, ptr %p
  %kept = load volatile i32, ptr %p
  ret void
}

; CHECK-LABEL: @overwritten(
; CHECK-NEXT: store i32 2, ptr %p
; CHECK-NEXT: %seen = load
; CHECK-NEXT: store i32 %seen, ptr %p
define void @overwritten(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %p
  %seen = load i32, ptr %q
  store i32 %seen, ptr %p
  ret void
}
