; RUN: kernelscope compile %s --target amdgpu | FileCheck %s
; CHECK: amdgcn-amd-amdhsa--gfx1030
define amdgpu_kernel void @k() "target-cpu"="gfx1030" {
  ret void
}
