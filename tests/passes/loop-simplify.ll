; RUN: opt -S -passes=loop-simplify %s | FileCheck %s
; A loop gets a preheader, one latch, and exits that only it leads to.

; CHECK-LABEL: @shared_blocks(
; CHECK: br i1 %c, label %[[PREHEADER:.*]], label %end
; CHECK: [[PREHEADER]]:
; CHECK-NEXT: br label %loop
; CHECK: %i = phi i32 [ 0, %[[PREHEADER]] ], [ {{%[^ ]+}}, %[[LATCH:[^ ]+]] ]{{$}}
; CHECK-NEXT: br i1 %d, label %[[LATCH]], label %rest
; CHECK: br i1 %e, label %[[LATCH]], label %[[EXIT:.*]]
; CHECK: {{^}}[[EXIT]]:
; CHECK-NEXT: br label %end
define void @shared_blocks(i1 %c, i1 %d, i1 %e) {
entry:
  br i1 %c, label %loop, label %end
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %loop ], [ 2, %rest ]
  br i1 %d, label %loop, label %rest
rest:
  br i1 %e, label %loop, label %end
end:
  ret void
}

define void @unchanged_simple_loop(ptr %p, ptr %q, i32 %n) {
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
