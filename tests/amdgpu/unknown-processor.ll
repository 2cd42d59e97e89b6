; RUN: not kernelscope compile %s --target amdgpu 2>&1 | FileCheck %s
; RUN: kernelscope compile %s --target amdgpu --cpu gfx1201 2>&1 | FileCheck %s --check-prefix=CHOSEN
; RUN: kernelscope compile %s --target spirv

; CHOSEN-NOT: warning
; CHOSEN: amdgcn-amd-amdhsa--gfx1201
; CHECK: unknown-processor.ll:[[@LINE+1]]:{{.*}} error: Kernelscope does not support the processor 'gfx1400' yet
define amdgpu_kernel void @k() "target-cpu"="gfx1400" {
  ret void
}
