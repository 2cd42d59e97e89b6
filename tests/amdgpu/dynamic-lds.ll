; RUN: kernelscope compile %s --target amdgpu | FileCheck %s
; The memory that a launch adds lies after a kernel's own variables, even for a function.

target triple = "amdgcn-amd-amdhsa"

@dynamic = external addrspace(3) global [0 x i32], align 8
@own = addrspace(3) global [5 x i32] undef, align 4

; CHECK-LABEL: put:
; CHECK: ds_write_b32 {{.*}} offset:24
define void @put() noinline {
  store volatile i32 7, ptr addrspace(3) @dynamic
  ret void
}

; CHECK-LABEL: calls:
; CHECK: .amdhsa_group_segment_fixed_size 24
define amdgpu_kernel void @calls() {
  store volatile i32 9, ptr addrspace(3) @own
  call void @put()
  ret void
}

; CHECK-LABEL: alone:
; CHECK: ds_write_b32
; CHECK: .amdhsa_group_segment_fixed_size 0
define amdgpu_kernel void @alone() {
  store volatile i32 9, ptr addrspace(3) @dynamic
  ret void
}
