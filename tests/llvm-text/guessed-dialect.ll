; RUN: kernelscope compile %s --target ir 2>&1 | FileCheck %s
; RUN: kernelscope compile %s --target ir --dialect amdgpu 2>&1 | FileCheck %s --check-prefix=TOLD
; Space 4 is generic to SPIR and constant to AMDGPU, and nothing here says which is meant.

; TOLD-NOT: warning
; CHECK: guessed-dialect.ll:[[@LINE+2]]:{{.*}} warning: the module does not say how it numbers address spaces, so it is read as SPIR does
; CHECK: --dialect
define i32 @first(ptr addrspace(4) %table) {
  %value = load i32, ptr addrspace(4) %table
  ret i32 %value
}
