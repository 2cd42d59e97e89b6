; RUN: opt -S -passes=lower-aggregates %s | FileCheck %s
; Structs and arrays are loaded and stored a member at a time. Vectors stay whole.

; CHECK-LABEL: @pair(
; CHECK: [[FIRST:%.*]] = load i8, ptr %from
; CHECK: [[SECOND:%.*]] = load float, ptr
; CHECK: store i8 [[FIRST]], ptr %to
; CHECK: store float [[SECOND]], ptr
define void @pair(ptr %to, ptr %from) {
  %both = load { i8, float }, ptr %from
  store { i8, float } %both, ptr %to
  ret void
}

define void @unchanged_vector(ptr %to, ptr %from) {
  %both = load <2 x float>, ptr %from
  store <2 x float> %both, ptr %to
  ret void
}
