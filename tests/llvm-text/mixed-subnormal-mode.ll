; RUN: kernelscope compile %s --target ir 2>&1 | FileCheck %s
; The mode for results stands for operands too.

; CHECK-DAG: warning: the separate mode for operands in 'denormal-fp-math-f32' is ignored
; CHECK-DAG: define {{.*}} "denormal-fp-math-f32"="preserve-sign,preserve-sign"
define spir_kernel void @k() "denormal-fp-math-f32"="preserve-sign,ieee" {
  ret void
}
