; RUN: kernelscope compile %s --target hsail -O0 | FileCheck %s

; CHECK: st_global_align(2)_f16 0H5678,
define void @low_half(ptr addrspace(1) %out) {
  %word = freeze i32 u0x12345678
  %low = trunc i32 %word to i16
  %number = bitcast i16 %low to half
  store half %number, ptr addrspace(1) %out
  ret void
}
