; RUN: not kernelscope compile %s --target spirv 2>&1 | FileCheck %s
; RUN: not kernelscope compile %s --target hsail 2>&1 | FileCheck %s
; RUN: not kernelscope compile %s --target dxil 2>&1 | FileCheck %s

define spir_kernel void @assembly() {
  ; CHECK: refused.ll:[[@LINE+1]]:3: error: {{SPIR-V|HSAIL|DXIL}} has no inline assembly
  call void asm sideeffect "s_nop 0", ""()
  ret void
}
