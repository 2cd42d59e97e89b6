; RUN: kernelscope opt %s | FileCheck %s
; Before LLVM 3.7, only its pointer said what a load gives.

; CHECK: %inner = load ptr addrspace(3), ptr %deep
; CHECK: %handle = load target("spirv.Image"
; CHECK: %lanes = load <2 x ptr addrspace(1)>, ptr %vector
define void @old(i8 addrspace(1)* addrspace(3)** %deep, %opencl.image2d_t addrspace(1)** %image, <2 x i8 addrspace(1)*>* %vector) {
  %inner = load i8 addrspace(1)* addrspace(3)** %deep
  %handle = load %opencl.image2d_t addrspace(1)** %image
  %lanes = load <2 x i8 addrspace(1)*>* %vector
  ret void
}
