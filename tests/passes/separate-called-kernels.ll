; RUN: opt -S -passes=separate-called-kernels %s | FileCheck %s
; No target can call an entry point, so a kernel that is called gets a twin that is a function.

; CHECK-LABEL: define spir_kernel void @inner(
define spir_kernel void @inner(ptr addrspace(1) %p) {
  store i32 1, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: define spir_kernel void @outer(
; CHECK-NEXT: call {{.*}}void [[TWIN:@inner[^(]+]](
define spir_kernel void @outer(ptr addrspace(1) %p) {
  call spir_kernel void @inner(ptr addrspace(1) %p)
  ret void
}

define spir_func void @function() {
  ret void
}

define spir_kernel void @unchanged_call_of_a_function() {
  call spir_func void @function()
  ret void
}

; CHECK: define internal {{(spir_func )?}}void [[TWIN]](
; CHECK-NEXT: store i32 1
