; RUN: opt -S -passes=return-at-traps %s | FileCheck %s
; RUN: kernelscope compile %s --target spirv -O0 | FileCheck %s --check-prefix=SPIRV
; A trap ends the work-item, even from inside a function that must not otherwise be inlined.

; SPIRV-NOT: OpUnreachable
; CHECK-NOT: @require(
; CHECK-LABEL: define spir_kernel void @guarded(
; CHECK-NOT: {{llvm.trap|unreachable}}
; CHECK: call void @unchanged_harmless(
; CHECK: store i32 1
; CHECK-NOT: {{llvm.trap|unreachable}}
; CHECK-NOT: @require(
define spir_kernel void @guarded(ptr addrspace(1) %p, i1 %is_valid) {
  call void @require(i1 %is_valid)
  call void @unchanged_harmless()
  store i32 1, ptr addrspace(1) %p
  ret void
}

define internal void @require(i1 %holds) noinline {
  br i1 %holds, label %fine, label %fail
fail:
  call void @llvm.trap()
  unreachable
fine:
  ret void
}

define internal void @unchanged_harmless() noinline {
  ret void
}
