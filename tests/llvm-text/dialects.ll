; RUN: kernelscope opt %s | FileCheck %s --check-prefix=OLD
; RUN: kernelscope opt %s --dialect spir | FileCheck %s --check-prefix=SPIR
; An AMDGPU kernel that loads through space 2 has the old numbers, and is printed with today's.

; OLD: define amdgpu_kernel void @k(ptr addrspace(4) %table, ptr %flat)
; OLD: alloca i32, align 4, addrspace(5)
; SPIR: define spir_kernel void @k(ptr addrspace(2) %table, ptr addrspace(4) %flat)
define amdgpu_kernel void @k(i32 addrspace(2)* %table, i32 addrspace(4)* %flat) {
  %slot = alloca i32
  %value = load i32, i32 addrspace(2)* %table
  store i32 %value, i32 addrspace(4)* %flat
  ret void
}
