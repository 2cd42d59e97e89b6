; RUN: kernelscope compile %s --target spirv -O0 | FileCheck %s
; Integers of odd widths inside arguments travel in wider ones, with any bits above them.
target triple = "spir64"

; CHECK-LABEL: %member = OpFunction
; CHECK: %odd = OpCompositeExtract %uint %pair 1
; CHECK: [[RAISED:%.*]] = OpShiftLeftLogical %uint %odd %uint_8
; CHECK: OpShiftRightArithmetic %uint [[RAISED]] %uint_8
define i32 @member({ i32, i24 } %pair) {
  %odd = extractvalue { i32, i24 } %pair, 1
  %wide = sext i24 %odd to i32
  ret i32 %wide
}

; CHECK-LABEL: %lane = OpFunction
; CHECK: [[RAISED:%.*]] = OpShiftLeftLogical %ulong {{%.*}} %ulong_16
; CHECK: OpShiftRightLogical %ulong [[RAISED]] %ulong_16
define i64 @lane(<2 x i48> %lanes) {
  %odd = extractelement <2 x i48> %lanes, i32 1
  %wide = zext i48 %odd to i64
  ret i64 %wide
}

; CHECK-LABEL: %builds = OpFunction
; CHECK: [[ODD:%.*]] = OpCopyObject %uchar %byte
; CHECK: OpCompositeConstruct %_arr_uchar_2 [[ODD]] %uchar_5
define <2 x i3> @builds(i8 %byte) {
  %odd = trunc i8 %byte to i3
  %lanes = insertelement <2 x i3> splat (i3 5), i3 %odd, i32 0
  ret <2 x i3> %lanes
}
