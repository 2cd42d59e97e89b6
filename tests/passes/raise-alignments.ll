; RUN: opt -S -passes=raise-alignments %s | FileCheck %s
; We place a kernel's variables ourselves, so they can be aligned for wide accesses. Arguments cannot.

; CHECK-LABEL: @variable(
; CHECK-NEXT: alloca [4 x i32], align 16
; CHECK: store i32 1, ptr %words, align 16
; CHECK: store i32 2, ptr %third, align 8
define spir_kernel void @variable() {
  %words = alloca [4 x i32], align 4
  store i32 1, ptr %words, align 4
  %third = getelementptr i8, ptr %words, i64 8
  store i32 2, ptr %third, align 4
  ret void
}

define void @unchanged_argument(ptr %words) {
  %third = getelementptr i8, ptr %words, i64 8
  store i32 2, ptr %third, align 4
  ret void
}
