; RUN: kernelscope compile %s --target spirv | FileCheck %s
target triple = "spir64"

; CHECK: OpCapability Int64Atomics
; CHECK-LABEL: %wide = OpFunction
; Work-group scope is 2, and acquire-release on local memory 0x108.
; CHECK: OpAtomicUMax %ulong %counter %uint_2 %uint_264 %ulong_7
define void @wide(ptr addrspace(3) %counter) {
  atomicrmw umax ptr addrspace(3) %counter, i64 7 syncscope("workgroup") acq_rel
  ret void
}

; CHECK-LABEL: %float_sum = OpFunction
; CHECK: %atomic_retry = OpLabel
; CHECK: OpFAdd
; CHECK: OpAtomicCompareExchange %uint
define void @float_sum(ptr addrspace(1) %total, float %x) {
  atomicrmw fadd ptr addrspace(1) %total, float %x monotonic
  ret void
}
