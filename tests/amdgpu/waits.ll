; RUN: kernelscope compile %s --target amdgpu --cpu gfx900 | FileCheck %s --check-prefixes=CHECK,GFX9
; RUN: kernelscope compile %s --target amdgpu --cpu gfx942 | FileCheck %s --check-prefixes=CHECK,GFX9,GFX942
; RUN: kernelscope compile %s --target amdgpu --cpu gfx1200 | FileCheck %s --check-prefixes=CHECK,GFX12
target triple = "amdgcn-amd-amdhsa"

; Both loads are in flight, and the first is used while the second still is.
; CHECK-LABEL: two_loads:
; GFX12: s_clause 0x1
; CHECK-COUNT-2: global_load
; GFX9: s_waitcnt vmcnt(1)
; GFX12: s_wait_loadcnt 0x1
; CHECK: v_mul_f32
; GFX9: s_waitcnt vmcnt(0)
; GFX12: s_wait_loadcnt 0x0
define float @two_loads(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = load float, ptr addrspace(1) %p
  %square = fmul float %a, %a
  %b = load float, ptr addrspace(1) %q
  %sum = fadd float %square, %b
  ret float %sum
}

; CHECK-LABEL: mask_after_compare:
; CHECK: v_cmp_lt_f32
; GFX942-NEXT: s_nop 1
; GFX12-NEXT: s_wait_alu 0xfffd
; CHECK: v_cndmask_b32
define i32 @mask_after_compare(float %a, float %b, i32 %c, i32 %d) {
  %less = fcmp olt float %a, %b
  %chosen = select i1 %less, i32 %c, i32 %d
  ret i32 %chosen
}
