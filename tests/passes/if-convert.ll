; RUN: opt -S -passes=if-convert %s | FileCheck %s

; CHECK-LABEL: @cheap(
; CHECK: select i1 %c, i32 %y, i32 %x
; CHECK-NOT: br
define i32 @cheap(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %end
then:
  %y = add i32 %x, 1
  br label %end
end:
  %z = phi i32 [ %y, %then ], [ %x, %entry ]
  ret i32 %z
}

; The branch may be what keeps this load in bounds.
; CHECK-LABEL: @guarded(
; CHECK: br i1 %c
define i32 @guarded(i1 %c, ptr %p) {
entry:
  br i1 %c, label %then, label %end
then:
  %y = load i32, ptr %p
  br label %end
end:
  %z = phi i32 [ %y, %then ], [ 0, %entry ]
  ret i32 %z
}

; CHECK-LABEL: @both(
; CHECK: [[BOTH:%.*]] = and i1 %c, %d
; CHECK-NEXT: br i1 [[BOTH]], label %body, label %end
define void @both(i1 %c, i32 %x, ptr %p) {
entry:
  br i1 %c, label %second, label %end
second:
  %d = icmp eq i32 %x, 3
  br i1 %d, label %body, label %end
body:
  store i32 1, ptr %p
  br label %end
end:
  ret void
}

; The branch is what keeps the divisor from being zero.
define i32 @unchanged_guarded_division(i32 %x, i32 %y) {
entry:
  %safe = icmp ne i32 %y, 0
  br i1 %safe, label %divide, label %end
divide:
  %quotient = udiv i32 %x, %y
  br label %end
end:
  %result = phi i32 [ 0, %entry ], [ %quotient, %divide ]
  ret i32 %result
}
