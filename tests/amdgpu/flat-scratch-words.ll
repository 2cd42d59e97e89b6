; RUN: kernelscope compile %s --target amdgpu --cpu gfx803 | FileCheck %s
; Before gfx9, a flat access that may reach scratch memory moves one word.
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: may_be_private:
; CHECK: flat_load_dword v
; CHECK: flat_load_dword v
; CHECK: flat_store_dword v
; CHECK: flat_store_dword v
define void @may_be_private(ptr %from, ptr %to) {
  %value = load i64, ptr %from, align 8
  store i64 %value, ptr %to, align 8
  ret void
}

; CHECK-LABEL: indivisible:
; CHECK: flat_load_dwordx2
define i64 @indivisible(ptr %from) {
  %value = load atomic i64, ptr %from monotonic, align 8
  ret i64 %value
}

; CHECK-LABEL: has_no_frame:
; CHECK: flat_store_dwordx2
define amdgpu_kernel void @has_no_frame(ptr %to, i64 %value) {
  store i64 %value, ptr %to, align 8
  ret void
}
