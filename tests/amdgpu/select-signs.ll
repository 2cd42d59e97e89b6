; RUN: kernelscope run %s --compare -O0 --global 2 --arg in=2,3 --arg out=zeros | FileCheck %s
; A select that has nothing to choose must still apply its operands' signs.

; CHECK: out = -2, -3
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @same_both_ways(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %n) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr float, ptr addrspace(1) %in, i32 %i
  %x = load float, ptr addrspace(1) %p
  %c = icmp eq i32 %i, %n
  %a = fneg float %x
  %y = freeze float %x
  %b = fneg float %y
  %s = select i1 %c, float %a, float %b
  %q = getelementptr float, ptr addrspace(1) %out, i32 %i
  store float %s, ptr addrspace(1) %q
  ret void
}
