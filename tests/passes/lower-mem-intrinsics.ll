; RUN: opt -S -passes=lower-mem-intrinsics %s | FileCheck %s
; A short copy becomes loads and stores, and one of unknown length a loop.

; CHECK-LABEL: @short_copy(
; CHECK-DAG: [[FIRST:%.*]] = load i32, ptr %from
; CHECK-DAG: store i32 [[FIRST]], ptr %to
; CHECK-DAG: [[REST:%.*]] = load i16
; CHECK-DAG: store i16 [[REST]]
; CHECK-NOT: call
define void @short_copy(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %to, ptr align 4 %from, i32 6, i1 false)
  ret void
}

; CHECK-LABEL: @unknown_length(
; CHECK: phi i32
; CHECK: store i8
; CHECK-NOT: call
define void @unknown_length(ptr %to, i8 %byte, i32 %n) {
  call void @llvm.memset.p0.i32(ptr %to, i8 %byte, i32 %n, i1 false)
  ret void
}

define void @unchanged_wide_access(ptr %to, ptr %from) {
  %all = load <4 x i32>, ptr %from
  store <4 x i32> %all, ptr %to
  ret void
}
