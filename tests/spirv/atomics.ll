; RUN: kernelscope compile %s --target spirv | FileCheck %s
target triple = "spir64"

; CHECK: OpCapability Int64Atomics
; CHECK-LABEL: %wide = OpFunction
; Work-group scope is 2, and acquire-release on local and global memory 0x308.
; CHECK: OpAtomicUMax %ulong %counter %uint_2 %uint_776 %ulong_7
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

; OpenCL has no atomics at the scope of one item, and none on constant memory.
; CHECK-LABEL: %unshared = OpFunction
; CHECK: %step = OpLoad %uint %steps
; CHECK: OpAtomicIAdd %uint %own %uint_2 %uint_0 %step
define void @unshared(ptr addrspace(1) %own, ptr addrspace(2) %steps) {
  %step = load atomic i32, ptr addrspace(2) %steps monotonic, align 4
  atomicrmw add ptr addrspace(1) %own, i32 %step syncscope("singlethread") monotonic
  ret void
}
