; RUN: kernelscope compile %s --target ir -Werror | FileCheck %s
; Only with today's numbers does this intrinsic give a pointer to space 4. The attribute is one that clang 3 always wrote.

; CHECK: load i32, ptr addrspace(4)
define amdgpu_kernel void @k(i32 addrspace(1)* %out) "no-realign-stack" {
  %packet = call i8 addrspace(4)* @llvm.amdgcn.dispatch.ptr()
  %words = bitcast i8 addrspace(4)* %packet to i32 addrspace(4)*
  %header = load i32, i32 addrspace(4)* %words
  store i32 %header, i32 addrspace(1)* %out
  ret void
}
