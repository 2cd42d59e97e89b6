; RUN: opt -S -passes=fix-irreducible %s | FileCheck %s
; A cycle with two entries gets one header, which dispatches on a number.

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

define void @unchanged_one_entry(i1 %c, i1 %d) {
entry:
  br i1 %c, label %a, label %end
a:
  br label %b
b:
  br i1 %d, label %a, label %end
end:
  ret void
}
