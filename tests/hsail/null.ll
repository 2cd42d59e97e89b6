; RUN: kernelscope compile %s --target hsail -O0 | FileCheck %s
; The device chooses the null address of a group or private segment, but zeroed memory must hold null pointers.
target triple = "spir"

; CHECK-LABEL: function &load_pointer(
; CHECK: ld_global_align(4)_u32 [[BITS:\$s[0-9]+]],
; CHECK: nullptr_group_u32 [[NULL:\$s[0-9]+]];
; CHECK: cmp_eq_b1_u32 $c0, [[BITS]], 0;
; CHECK: cmov_b32 {{.*}}, $c0, [[NULL]],
define ptr addrspace(3) @load_pointer(ptr addrspace(1) %slot) {
  %pointer = load ptr addrspace(3), ptr addrspace(1) %slot
  ret ptr addrspace(3) %pointer
}

; CHECK-LABEL: function &store_pointer(
; CHECK: nullptr_private_u32
; CHECK: cmov_b32 [[STORED:\$s[0-9]+]], $c0, 0,
; CHECK: st_global_align(4)_u32 [[STORED]],
define void @store_pointer(ptr addrspace(1) %slot, ptr %pointer) {
  store ptr %pointer, ptr addrspace(1) %slot
  ret void
}

; CHECK-LABEL: function &as_integer(
; CHECK: nullptr_private_u32
; CHECK: cmov_b32 {{.*}}, $c0, 0,
define i32 @as_integer(ptr %pointer) {
  %bits = ptrtoint ptr %pointer to i32
  ret i32 %bits
}

; CHECK-LABEL: function &global_as_integer(
; CHECK-NOT: cmov
define i32 @global_as_integer(ptr addrspace(1) %pointer) {
  %bits = ptrtoint ptr addrspace(1) %pointer to i32
  ret i32 %bits
}
