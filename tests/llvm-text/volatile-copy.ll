; RUN: kernelscope compile %s --target ir | FileCheck %s
; RUN: kernelscope opt %s | kernelscope compile - --target ir | FileCheck %s
; RUN: kernelscope run %s --compare --global 1 --arg to=int:zeros(3) --arg from=int:5,6,7 | FileCheck %s --check-prefix=VALUES

; CHECK: load volatile i32
; CHECK: store volatile i32
; VALUES: to = 5, 6, 0{{$}}
define spir_kernel void @k(ptr addrspace(1) %to, ptr addrspace(1) %from) {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 4 %to, ptr addrspace(1) align 4 %from, i64 8, i1 true)
  ret void
}
