; RUN: kernelscope run %s --global 1 2>&1 | FileCheck %s
; Old versions of clang wrote this initialiser for every local variable, and no target clears one.

; CHECK: warning: an uninitialised value is written to the results
@shared = internal addrspace(3) global i32 zeroinitializer

define spir_kernel void @k(ptr addrspace(1) %out) {
  %x = load volatile i32, ptr addrspace(3) @shared
  store i32 %x, ptr addrspace(1) %out
  ret void
}
