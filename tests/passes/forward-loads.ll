; RUN: opt -S -passes=forward-loads %s | FileCheck %s
; A sum that a loop keeps in memory is loaded once, and a phi carries it.

; CHECK-LABEL: @sum(
; CHECK: [[FIRST:%.*]] = load i32, ptr %p
; CHECK: loop:
; CHECK: phi i32 [ [[FIRST]], %entry ], [ %new, %loop ]
; CHECK-NOT: load
; CHECK: ret void
define void @sum(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %p
  %new = add i32 %old, %i
  store i32 %new, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

define void @unchanged_store_that_may_alias(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %p
  %new = add i32 %old, %i
  store i32 %new, ptr %p
  store i32 0, ptr %q
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}
