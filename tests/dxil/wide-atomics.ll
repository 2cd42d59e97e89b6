; RUN: kernelscope compile %s --target dxil --local-bytes 16 | FileCheck %s
; 64-bit atomics need shader model 6.6, its handles, and a mark on the buffer.
target triple = "spir64"

; CHECK: ; count: cs_6_6
; CHECK: @partial = external addrspace(3) global [2 x i64]
; CHECK: ; CreateHandleFromBinding
; CHECK: ; AnnotateHandle
; CHECK: atomicrmw add i64 addrspace(3)*
; CHECK: @dx.op.atomicBinOp.i64(i32 78, %dx.types.Handle %total, i32 7,
; CHECK: !{i32 3, i32 1}
define spir_kernel void @count(ptr addrspace(1) %total, ptr addrspace(3) %partial) {
  %before = atomicrmw add ptr addrspace(3) %partial, i64 1 monotonic
  atomicrmw umax ptr addrspace(1) %total, i64 %before monotonic
  ret void
}
