; RUN: kernelscope opt %s --passes loop-deletion,dce | FileCheck %s
; An idle loop goes only if it is known to end.

; CHECK-LABEL: @waits(
; CHECK: br i1 %ready
define void @waits(i32 %flag) {
entry:
  br label %spin
spin:
  %ready = icmp sgt i32 %flag, 3
  br i1 %ready, label %done, label %spin
done:
  ret void
}

; An even step never comes to an odd bound.
; CHECK-LABEL: @may_step_over(
; CHECK: br i1 %goes_on
define void @may_step_over(i32 %bound) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %goes_on = icmp ne i32 %next, %bound
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}

; Every number is at most the largest one.
; CHECK-LABEL: @up_to_and_including(
; CHECK: br i1 %goes_on
define void @up_to_and_including(i32 %bound) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %goes_on = icmp ule i32 %next, %bound
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @counts(
; CHECK-NOT: br i1
; CHECK: ret void
define void @counts(i32 %bound) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %goes_on = icmp ult i32 %next, %bound
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}

; A call that touches no memory may still never return.
; CHECK-LABEL: @calls(
; CHECK: call void @idle(
define void @calls(i32 %flag) {
  call void @idle(i32 %flag)
  ret void
}

define void @idle(i32 %flag) noinline memory(none) {
  call void @waits(i32 %flag)
  ret void
}
