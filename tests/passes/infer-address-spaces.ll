; RUN: opt -S -passes=infer-address-spaces %s | FileCheck %s

; CHECK-LABEL: @one_space(
; CHECK: store i32 1, ptr addrspace(3) %element
define void @one_space(ptr addrspace(3) %p, i64 %i) {
  %generic = addrspacecast ptr addrspace(3) %p to ptr addrspace(4)
  %element = getelementptr i32, ptr addrspace(4) %generic, i64 %i
  store i32 1, ptr addrspace(4) %element
  ret void
}

; CHECK-LABEL: @two_spaces(
; CHECK: store i32 1, ptr addrspace(4) %either
define void @two_spaces(ptr addrspace(3) %p, ptr addrspace(1) %q, i1 %c) {
  %a = addrspacecast ptr addrspace(3) %p to ptr addrspace(4)
  %b = addrspacecast ptr addrspace(1) %q to ptr addrspace(4)
  %either = select i1 %c, ptr addrspace(4) %a, ptr addrspace(4) %b
  store i32 1, ptr addrspace(4) %either
  ret void
}

define i32 @unchanged_pointer_from_elsewhere(ptr addrspace(4) %p) {
  %x = load i32, ptr addrspace(4) %p
  ret i32 %x
}
