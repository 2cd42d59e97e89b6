; RUN: kernelscope compile %s --target dxil | FileCheck %s
; A buffer in address space 0 is one of the places that a private pointer may lead to.

; CHECK-DAG: @dx.op.rawBufferLoad.i32
; CHECK-DAG: load i32, i32*
define spir_kernel void @choose(ptr %buffer, i32 %index) {
  %table = alloca [4 x i32]
  %slot = getelementptr i32, ptr %table, i32 %index
  store volatile i32 7, ptr %slot
  %is_first = icmp eq i32 %index, 0
  %chosen = select i1 %is_first, ptr %table, ptr %buffer
  %value = load volatile i32, ptr %chosen
  store i32 %value, ptr %buffer
  ret void
}
