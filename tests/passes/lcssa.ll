; RUN: opt -S -passes=lcssa %s | FileCheck %s

; A value gets a phi for each loop that it leaves.
; CHECK-LABEL: @nested(
; CHECK: latch:
; CHECK-NEXT: [[INNER:%.*]] = phi i32 [ %x, %inner ]
; CHECK: end:
; CHECK-NEXT: [[OUTER:%.*]] = phi i32 [ [[INNER]], %latch ]
; CHECK-NEXT: ret i32 [[OUTER]]
define i32 @nested(ptr %p, i1 %c, i1 %d) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %x = load volatile i32, ptr %p
  br i1 %c, label %inner, label %latch
latch:
  br i1 %d, label %outer, label %end
end:
  ret i32 %x
}

; The phi that joins the inner loop's exits closes the outer loop too.
; CHECK-LABEL: @two_exits(
; CHECK: end:
; CHECK-NEXT: [[JOINED:%.*]] = phi i32
; CHECK-NEXT: ret i32 [[JOINED]]
define i32 @two_exits(ptr %p, i1 %c, i1 %d) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %x = load volatile i32, ptr %p
  br i1 %c, label %left, label %more
more:
  br i1 %d, label %right, label %inner
left:
  br i1 %d, label %outer, label %end
right:
  br i1 %c, label %outer, label %end
end:
  ret i32 %x
}

define void @unchanged_value_used_only_inside(ptr %p, ptr %q, i32 %n) {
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
