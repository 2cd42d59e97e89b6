; RUN: kernelscope compile %s --target amdgpu --cpu gfx1100 | FileCheck %s
; RUN: kernelscope compile %s --target amdgpu --cpu gfx1201 | FileCheck %s --check-prefix=GFX12
; What ROCm's runtime and LLVM's code expect of ours.
target triple = "amdgcn-amd-amdhsa"

; The frame pointer belongs to the caller.
; CHECK-LABEL: clobbers_frame_pointer:
; CHECK: v_writelane_b32 [[SAVED:v[0-9]+]], s33,
; CHECK: v_readlane_b32 s33, [[SAVED]],
define void @clobbers_frame_pointer() {
  %unused = call i32 asm sideeffect "s_mov_b32 $0, 0", "={s33}"()
  ret void
}

; On gfx11 `s_trap 2` may do nothing.
; CHECK-LABEL: aborts:
; CHECK: s_trap 2
; CHECK: MSG_RTN_GET_DOORBELL
; CHECK: s_sendmsg sendmsg(MSG_INTERRUPT)
; CHECK-NEXT: s_sethalt 5
; GFX12: s_trap 2
; GFX12-NOT: s_sethalt
define amdgpu_kernel void @aborts() {
  call void @llvm.trap()
  unreachable
}

; The runtime fills only what is listed.
; CHECK: .name: reads_hidden
; CHECK: hidden_printf_buffer
; CHECK: hidden_hostcall_buffer
; CHECK-NOT: hidden_heap_v1
; CHECK: hidden_queue_ptr
; CHECK: amdhsa.printf:
; CHECK-NEXT: - "7:1:4:%d\\n"
define amdgpu_kernel void @reads_hidden(ptr addrspace(1) %out, i32 %offset) "amdgpu-no-heap-ptr" {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %place = getelementptr i8, ptr addrspace(4) %hidden, i32 %offset
  %value = load i64, ptr addrspace(4) %place
  store i64 %value, ptr addrspace(1) %out
  ret void
}

!llvm.printf.fmts = !{!0}
!0 = !{!"7:1:4:%d\5Cn"}
