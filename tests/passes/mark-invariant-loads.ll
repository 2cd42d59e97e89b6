; RUN: opt -S -passes=mark-invariant-loads %s | FileCheck %s

; CHECK: %before = load i32, ptr addrspace(1) %p, align 4, !invariant.load
; CHECK: %in_loop = load i32, ptr addrspace(1) %p, align 4{{$}}
; CHECK: %unshared = load i32, ptr addrspace(1) %own, align 4, !invariant.load
define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, ptr addrspace(1) noalias %own, i1 %c) {
entry:
  %before = load i32, ptr addrspace(1) %p
  br label %loop
loop:
  %in_loop = load i32, ptr addrspace(1) %p
  %unshared = load i32, ptr addrspace(1) %own
  store i32 %in_loop, ptr addrspace(1) %q
  br i1 %c, label %loop, label %end
end:
  ret void
}

define spir_kernel void @unchanged_load_after_a_store_that_may_alias(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  store i32 1, ptr addrspace(1) %q
  %x = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(1) %q
  ret void
}
