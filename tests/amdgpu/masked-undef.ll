; RUN: kernelscope run %s --compare --global 1 --arg n=5 --arg out=uint:zeros | FileCheck %s
; A mask clears an undefined word too.

; CHECK: out = 0, 5
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
  %pair = insertelement <2 x i32> undef, i32 %n, i32 1
  %whole = bitcast <2 x i32> %pair to i64
  %high = and i64 %whole, -4294967296
  store i64 %high, ptr addrspace(1) %out
  ret void
}
