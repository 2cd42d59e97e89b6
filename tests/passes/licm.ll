; RUN: opt -S -passes=licm %s | FileCheck %s
; What is the same in every iteration is computed before the loop, if that is safe.

; CHECK-LABEL: @invariant(
; CHECK: %factor = load i32
; CHECK-NEXT: %square = mul i32 %factor, %factor
; CHECK: loop:
; CHECK: %term = add i32 %square, %i
define void @invariant(ptr noalias %p, ptr noalias %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %factor = load i32, ptr %q
  %square = mul i32 %factor, %factor
  %term = add i32 %square, %i
  store i32 %term, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

define void @unchanged_load_that_may_alias(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %factor = load i32, ptr %q
  %term = add i32 %factor, %i
  store i32 %term, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

; The pointer may be null when the branch is not taken.
define void @unchanged_guarded_load(ptr noalias %p, ptr noalias %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %wanted = icmp eq i32 %i, 100
  br i1 %wanted, label %then, label %latch
then:
  %x = load i32, ptr %q
  store i32 %x, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}
