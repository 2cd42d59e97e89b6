; RUN: opt -S -passes=break-crit-edges %s | FileCheck %s
; An edge from a branch to a join gets a block, for the copies of its phis.

; CHECK-LABEL: @triangle(
; CHECK: br i1 %c, label %then, label %[[EDGE:.*]]
; CHECK: phi i32 [ 0, %[[EDGE]] ], [ 1, %then ]
define i32 @triangle(i1 %c) {
entry:
  br i1 %c, label %then, label %end
then:
  br label %end
end:
  %which = phi i32 [ 0, %entry ], [ 1, %then ]
  ret i32 %which
}

define i32 @unchanged_diamond(i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  br label %end
else:
  br label %end
end:
  %which = phi i32 [ 0, %else ], [ 1, %then ]
  ret i32 %which
}
