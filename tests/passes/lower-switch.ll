; RUN: opt -S -passes=lower-switch %s | FileCheck %s
; A switch becomes branches, with one test for neighbouring cases that share a target.

; CHECK-LABEL: @ranges(
; CHECK: [[FROM:%.*]] = sub i32 %x, 1
; CHECK-NEXT: icmp ule i32 [[FROM]], 2
; CHECK-NOT: switch
define i32 @ranges(i32 %x) {
entry:
  switch i32 %x, label %end [ i32 1, label %low  i32 3, label %low  i32 2, label %low  i32 9, label %end ]
low:
  br label %end
end:
  %y = phi i32 [ 0, %entry ], [ 0, %entry ], [ 1, %low ]
  ret i32 %y
}

define i32 @unchanged_branch(i32 %x) {
entry:
  %is_one = icmp eq i32 %x, 1
  br i1 %is_one, label %one, label %other
one:
  ret i32 1
other:
  ret i32 0
}
