; RUN: kernelscope opt %s | FileCheck %s

; CHECK: [i32 31, i32 -1, i32 -6, i32 0]
@numbers = global [4 x i32] [i32 u0x1F, i32 s0x0F, i32 s0xA, i32 s0x0] /* A comment, as in C,
  of two lines. */

; CHECK: ptrtoint ptr %p to i64
define i64 @address(ptr %p) {
  %address = ptrtoaddr ptr %p to i64
  ret i64 %address
}

; CHECK: phi i32 [ 1, %entry ], [ 1, %entry ], [ 2, %other ]{{$}}
define i32 @edges(i32 %x) {
entry:
  switch i32 %x, label %end [ i32 0, label %other  i32 1, label %end ]
other:
  br label %end
end:
  %y = phi i32 [ 1, %entry ], [ 1, %entry ], [ 2, %other ]
  ret i32 %y
}
