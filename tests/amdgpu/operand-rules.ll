; RUN: kernelscope compile %s --target amdgpu --cpu gfx900 | FileCheck %s --check-prefix=BUS
; RUN: kernelscope compile %s --target amdgpu --cpu gfx1100 | FileCheck %s --check-prefix=COUNT
target triple = "amdgcn-amd-amdhsa"

; Before gfx10 an instruction reads one scalar operand, so a pair made of one word twice is built once.
; BUS-LABEL: twice:
; BUS: v_cmp_u_f64_e64 {{.*}}, [[PAIR:s\[[0-9]+:[0-9]+\]]], [[PAIR]]
define amdgpu_kernel void @twice(ptr addrspace(1) %out, i32 %word) {
  %low = insertelement <2 x i32> poison, i32 %word, i32 0
  %both = insertelement <2 x i32> %low, i32 %word, i32 1
  %number = bitcast <2 x i32> %both to double
  %is_nan = fcmp uno double %number, %number
  %flag = zext i1 %is_nan to i32
  store i32 %flag, ptr addrspace(1) %out
  ret void
}

; COUNT-LABEL: long_count:
; COUNT: v_alignbit_b32 {{.*}}, 7{{$}}
define amdgpu_kernel void @long_count(ptr addrspace(1) %p, i32 %high) {
  %low = load volatile i32, ptr addrspace(1) %p
  %shifted = call i32 @llvm.fshr.i32(i32 %high, i32 %low, i32 1048583)
  store i32 %shifted, ptr addrspace(1) %p
  ret void
}
