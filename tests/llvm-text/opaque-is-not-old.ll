; RUN: kernelscope compile %s --target amdgpu 2>&1 | FileCheck %s
; An alloca in space 0 suggests AMDGPU's old numbers, but no module with opaque pointers has those.
target triple = "amdgcn-amd-amdhsa"

; CHECK-NOT: warning
; CHECK: .address_space: generic
; CHECK: .address_space: constant
define amdgpu_kernel void @k(ptr %out, ptr addrspace(4) %in) {
  %slot = alloca i32
  %value = load i32, ptr addrspace(4) %in
  store volatile i32 %value, ptr %slot
  store i32 %value, ptr %out
  ret void
}
