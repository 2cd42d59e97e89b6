; RUN: opt -S -passes=lower-memmove-memset %s | FileCheck %s
; This is for a target that has memcpy. A move loads all before it stores, in case the two overlap.

; CHECK-LABEL: @move(
; CHECK-NOT: store
; CHECK-COUNT-2: load i32
; CHECK-COUNT-2: store i32
; CHECK-NOT: call
define void @move(ptr %to, ptr %from) {
  call void @llvm.memmove.p0.p0.i32(ptr align 4 %to, ptr align 4 %from, i32 8, i1 false)
  ret void
}

; CHECK-LABEL: @set(
; CHECK: store i32 16843009, ptr %to
define void @set(ptr %to) {
  call void @llvm.memset.p0.i32(ptr align 4 %to, i8 1, i32 4, i1 false)
  ret void
}

define void @unchanged_copy(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %to, ptr align 4 %from, i32 8, i1 false)
  ret void
}
