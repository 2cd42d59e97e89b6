; RUN: opt -S -passes=reuse-diamonds %s | FileCheck %s

; CHECK-LABEL: @same_condition(
; CHECK: %first = phi
; CHECK-NOT: sdiv
; CHECK: add i32 %first, %first
define i32 @same_condition(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %once, label %between
once:
  %a = sdiv i32 %x, %y
  br label %between
between:
  %first = phi i32 [ %a, %once ], [ %x, %entry ]
  br i1 %c, label %again, label %end
again:
  %b = sdiv i32 %x, %y
  br label %end
end:
  %second = phi i32 [ %b, %again ], [ %x, %between ]
  %sum = add i32 %first, %second
  ret i32 %sum
}

; Memory may have changed between the two.
; CHECK-LABEL: @loads(
; CHECK: add i32 %first, %second
define i32 @loads(i1 %c, ptr addrspace(1) %p, i32 %x) {
entry:
  br i1 %c, label %once, label %between
once:
  %a = load i32, ptr addrspace(1) %p
  br label %between
between:
  %first = phi i32 [ %a, %once ], [ %x, %entry ]
  store volatile i32 1, ptr addrspace(1) %p
  br i1 %c, label %again, label %end
again:
  %b = load i32, ptr addrspace(1) %p
  br label %end
end:
  %second = phi i32 [ %b, %again ], [ %x, %between ]
  %sum = add i32 %first, %second
  ret i32 %sum
}

define i32 @unchanged_other_condition(i1 %c, i1 %d, i32 %x, i32 %y) {
entry:
  br i1 %c, label %first, label %middle
first:
  %a = udiv i32 %x, %y
  br label %middle
middle:
  %p = phi i32 [ 0, %entry ], [ %a, %first ]
  br i1 %d, label %second, label %end
second:
  %b = udiv i32 %x, %y
  br label %end
end:
  %q = phi i32 [ 0, %middle ], [ %b, %second ]
  %sum = add i32 %p, %q
  ret i32 %sum
}
