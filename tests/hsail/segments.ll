; RUN: kernelscope compile %s --target hsail -O0 | FileCheck %s
; A 32-bit module has the small model. Generic pointers are flat addresses.
target triple = "spir-unknown-unknown"

; CHECK: module &{{.*}}:1:0:$full:$small:$near;
; CHECK: {{^}}readonly_f32 &weights[2] = f32[](0F3f000000, 0F40000000);
@weights = internal addrspace(2) constant [2 x float] [float 0.5, float 2.0]
; CHECK: {{^}}group_f32 &tile[8];
@tile = internal addrspace(3) global [8 x float] undef
; CHECK: {{^}}prog global_u32 &total = 0;
@total = addrspace(1) global i32 0

; CHECK-LABEL: prog kernel &__OpenCL_run_kernel(
; CHECK-NEXT: kernarg_u32 %__global_offset_0,
; CHECK: ld_readonly_align(4)_f32 [[WEIGHT:\$s[0-9]]], [&weights][4];
; CHECK: lda_group_u32 [[OFFSET:\$s[0-9]]], [&tile];
; CHECK: stof_group_u32_u32 [[FLAT:\$s[0-9]]], [[OFFSET]];
; CHECK: st_align(4)_f32 [[WEIGHT]], [[[FLAT]]];
; CHECK: atomicnoret_add_global_rlx_system_u32 [&total], 1;
define spir_kernel void @run() {
  %second = getelementptr float, ptr addrspace(2) @weights, i32 1
  %weight = load float, ptr addrspace(2) %second
  %flat = addrspacecast ptr addrspace(3) @tile to ptr addrspace(4)
  store float %weight, ptr addrspace(4) %flat
  atomicrmw add ptr addrspace(1) @total, i32 1 monotonic
  ret void
}
