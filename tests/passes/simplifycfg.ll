; RUN: opt -S -passes=simplifycfg %s | FileCheck %s
; Decided branches become jumps, and chains of blocks merge.

; CHECK-LABEL: @decided(
; CHECK-NEXT: entry:
; CHECK-NEXT: store i32 1, ptr %p
; CHECK-NEXT: ret i32 1
define i32 @decided(ptr %p) {
entry:
  br i1 true, label %taken, label %skipped
taken:
  store i32 1, ptr %p
  br label %end
skipped:
  store i32 2, ptr %p
  br label %end
end:
  %which = phi i32 [ 1, %taken ], [ 2, %skipped ]
  ret i32 %which
}

; Without the empty latch, the loop would have two back edges, and work-items would no longer meet after the branch.
define void @unchanged_empty_latch(ptr %p, i1 %c) {
entry:
  br label %header
header:
  %go = load volatile i1, ptr %p
  br i1 %go, label %body, label %end
body:
  br i1 %c, label %then, label %latch
then:
  store volatile i8 1, ptr %p
  br label %latch
latch:
  br label %header
end:
  ret void
}
