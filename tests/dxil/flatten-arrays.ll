; RUN: opt -S -passes=dxil-flatten-arrays %s | FileCheck %s

; CHECK: @grid.1dim = internal global [6 x i16] [i16 1, i16 2, i16 3, i16 4, i16 5, i16 6]
@grid = internal global [2 x [3 x i16]] [[3 x i16] [i16 1, i16 2, i16 3], [3 x i16] [i16 4, i16 5, i16 6]]
; CHECK: @row = internal global [3 x i16]
@row = internal global [3 x i16] zeroinitializer

; A chain becomes one GEP. One that stops at a row steps by whole rows.
; CHECK-LABEL: @chain(
; CHECK-NEXT: %cube.1dim = alloca [30 x float]
; CHECK-NEXT: [[COLUMNS:%.*]] = mul i32 %j, 5
; CHECK-NEXT: [[SUM:%.*]] = add i32 15, [[COLUMNS]]
; CHECK-NEXT: %line = getelementptr inbounds [30 x float], ptr %cube.1dim, i32 0, i32 [[SUM]]
; CHECK-NEXT: ret ptr %line
define ptr @chain(i32 %j) {
  %cube = alloca [2 x [3 x [5 x float]]]
  %plane = getelementptr inbounds [2 x [3 x [5 x float]]], ptr %cube, i32 0, i32 1
  %line = getelementptr inbounds [3 x [5 x float]], ptr %plane, i32 0, i32 %j
  ret ptr %line
}

; CHECK-LABEL: @constant_expression(
; CHECK-NEXT: getelementptr {{.*}}[6 x i16], ptr @grid.1dim, i32 0, i32 5
define i16 @constant_expression() {
  %last = load i16, ptr getelementptr ([2 x [3 x i16]], ptr @grid, i32 0, i32 1, i32 2)
  ret i16 %last
}

; A step into the middle of an element stays as it is.
; CHECK-LABEL: @odd_byte(
; CHECK-NEXT: getelementptr i8, ptr @grid.1dim, i32 3
define ptr @odd_byte() {
  %inside = getelementptr i8, ptr @grid, i32 3
  ret ptr %inside
}
