; RUN: kernelscope run %s --compare --cpu gfx600 --global 1 --arg n=5 --arg out=zeros | FileCheck %s
; RUN: kernelscope run %s --compare --cpu gfx803 --global 1 --arg n=5 --arg out=zeros | FileCheck %s
; The pointer starts below address 0, so its constant cannot go in the instruction.

; CHECK: out = 5
target triple = "amdgcn-amd-amdhsa"
target datalayout = "e-p3:32:32-p5:32:32-A5"
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %array = alloca [64 x i32], addrspace(5)
  %before = getelementptr i32, ptr addrspace(5) %array, i32 -2
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = phi ptr addrspace(5) [ %before, %entry ], [ %step, %loop ]
  %at = getelementptr i32, ptr addrspace(5) %p, i32 2
  store i32 %n, ptr addrspace(5) %at
  %step = getelementptr i32, ptr addrspace(5) %p, i32 1
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %first = load i32, ptr addrspace(5) %array
  store i32 %first, ptr addrspace(1) %out
  ret void
}
