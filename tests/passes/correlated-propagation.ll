; RUN: opt -S -passes=correlated-propagation,dce %s | FileCheck %s

; CHECK-LABEL: @implied(
; CHECK: inside:
; CHECK-NEXT: ret i1 true
; CHECK: outside:
; CHECK-NEXT: %open = icmp slt i32 %x, 20
define i1 @implied(i32 %x) {
  %small = icmp slt i32 %x, 10
  br i1 %small, label %inside, label %outside
inside:
  %known = icmp slt i32 %x, 20
  ret i1 %known
outside:
  %open = icmp slt i32 %x, 20
  ret i1 %open
}

; Below 10 as a signed number, it may still be negative.
define i1 @unchanged_unsigned_test(i32 %x) {
entry:
  %small = icmp slt i32 %x, 10
  br i1 %small, label %then, label %else
then:
  %also = icmp ult i32 %x, 10
  ret i1 %also
else:
  ret i1 false
}
