; RUN: opt -S -passes=loop-unroll %s | FileCheck %s
; A short loop with a known count becomes straight code.

; CHECK-LABEL: @three_times(
; CHECK-COUNT-3: store volatile i32
; CHECK-NOT: {{store|br i1}}
; CHECK: ret void
define void @three_times(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %end
end:
  ret void
}

define void @unchanged_unknown_count(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}
