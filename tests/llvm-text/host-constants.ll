; RUN: kernelscope compile %s --target ir | FileCheck %s
; RUN: kernelscope opt %s | kernelscope compile - --target ir | FileCheck %s
; The host sets HIP's `__constant__` variables before a launch, so only the true constant is folded.

; CHECK-DAG: load i32, ptr addrspace(4) @scale
; CHECK-DAG: load i32, ptr addrspace(4) @bias
; CHECK-DAG: store volatile i32 7,
@scale = addrspace(4) externally_initialized constant i32 0
@bias = addrspace(4) externally_initialized global i32 0
@fixed = addrspace(4) constant i32 7

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %a = load i32, ptr addrspace(4) @scale
  %b = load i32, ptr addrspace(4) @bias
  %c = load i32, ptr addrspace(4) @fixed
  store volatile i32 %a, ptr addrspace(1) %out
  store volatile i32 %b, ptr addrspace(1) %out
  store volatile i32 %c, ptr addrspace(1) %out
  ret void
}
