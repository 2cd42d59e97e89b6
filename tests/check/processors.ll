; A function's own processor counts before the triple's default.
; RUN: llc -mtriple=amdgcn-amd-amdhsa < %s | FileCheck %s
; CHECK: .amdgcn_target "amdgcn-amd-amdhsa--gfx1030"
define amdgpu_kernel void @nothing() #0 {
  ret void
}
attributes #0 = { "target-cpu"="gfx1030" }
