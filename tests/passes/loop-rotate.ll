; RUN: opt -S -passes=loop-rotate %s | FileCheck %s
; The test at the top of a loop is copied before it, and moves to the bottom.

; CHECK-LABEL: @test_at_the_top(
; CHECK: [[ENTERS:%.*]] = icmp ult i32 0, %n
; CHECK-NEXT: br i1 [[ENTERS]],
; CHECK: store i32
; CHECK: [[REPEATS:%.*]] = icmp ult i32 {{%.*}}, %n
; CHECK-NEXT: br i1 [[REPEATS]],
define void @test_at_the_top(ptr %p, i32 %n) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %end
body:
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  br label %test
end:
  ret void
}

define void @unchanged_test_at_the_bottom(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}
