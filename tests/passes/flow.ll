; RUN: opt -S -passes=lower-switch,fix-irreducible %s | FileCheck %s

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

; CHECK-LABEL: @two_entries(
; CHECK: dispatch:
; CHECK-NEXT: phi i32
define void @two_entries(i1 %c, i1 %d) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  br i1 %d, label %a, label %end
end:
  ret void
}
