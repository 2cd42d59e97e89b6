; DXIL's arrays have one dimension. This is a test in LLVM's
; style: change a number, and see its check turn red.

; RUN: opt -S -passes=dxil-flatten-arrays %s | FileCheck %s

target triple = "dxil-pc-shadermodel6.3-library"

; CHECK-LABEL: @corner(
; CHECK: alloca [15 x i32]
; CHECK: getelementptr {{.*}} i32 14
define i32 @corner(i32 %value) {
  %grid = alloca [3 x [5 x i32]]
  %row = getelementptr [3 x [5 x i32]], ptr %grid, i32 0, i32 2
  %cell = getelementptr [5 x i32], ptr %row, i32 0, i32 4
  store i32 %value, ptr %cell
  %read = load i32, ptr %cell
  ret i32 %read
}
