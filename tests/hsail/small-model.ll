; RUN: not kernelscope compile %s --target hsail 2>&1 | FileCheck %s
target triple = "spir"

define spir_kernel void @count(ptr addrspace(1) %p) {
  ; This needs no atomic instruction.
  %step = load volatile i64, ptr addrspace(1) %p, align 8
  ; CHECK: small-model.ll:[[@LINE+1]]:3: error: HSAIL's small machine model, which a 32-bit module gets, has no 64-bit atomics
  %old = atomicrmw add ptr addrspace(1) %p, i64 %step monotonic
  ret void
}
