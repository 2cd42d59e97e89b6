; RUN: kernelscope compile %s --target ir | FileCheck %s
; RUN: kernelscope opt %s | kernelscope compile - --target ir | FileCheck %s
; RUN: kernelscope run %s --compare --global 1 --arg p=char:1,2,3,4,5,6,7,8,9 --arg n=3 | FileCheck %s --check-prefix=VALUES

; CHECK: load volatile i8
; CHECK: store volatile i8
; CHECK: store volatile i8 42
; VALUES: p = 1, 1, 2, 3, 6, 7, 8, 42, 42{{$}}
define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) {
  %p1 = getelementptr i8, ptr addrspace(1) %p, i32 1
  %p4 = getelementptr i8, ptr addrspace(1) %p, i32 4
  %p5 = getelementptr i8, ptr addrspace(1) %p, i32 5
  %p7 = getelementptr i8, ptr addrspace(1) %p, i32 7
  call void @llvm.memmove.p1.p1.i32(ptr addrspace(1) %p1, ptr addrspace(1) %p, i32 %n, i1 true)
  call void @llvm.memmove.p1.p1.i32(ptr addrspace(1) %p4, ptr addrspace(1) %p5, i32 %n, i1 true)
  call void @llvm.memset.p1.i64(ptr addrspace(1) %p7, i8 42, i64 2, i1 true)
  ret void
}
