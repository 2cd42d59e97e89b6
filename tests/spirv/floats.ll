; RUN: kernelscope compile %s --target spirv -O0 | FileCheck %s
target triple = "spir64"

; A device could fuse a product that reaches its sum through a negation.
; CHECK: OpExecutionMode %apart ContractionOff
; CHECK-NOT: ContractionOff
define spir_kernel void @apart(ptr addrspace(1) %out, float %x, float %y) {
  %product = fmul float %x, %y
  %negated = fneg float %product
  %sum = fadd float %negated, %x
  store float %sum, ptr addrspace(1) %out
  ret void
}

; CHECK: OpDecorate %loose FPFastMathMode NotNaN|NSZ
; CHECK: %inverse = OpExtInst %float %std native_recip %loose
define spir_kernel void @relaxed(ptr addrspace(1) %out, float %x, float %y) {
  %loose = fadd nnan nsz contract float %x, %y
  %inverse = fdiv afn float 1.0, %loose
  store float %inverse, ptr addrspace(1) %out
  ret void
}
