; RUN: kernelscope compile %s --target hsail -O0 | FileCheck %s
; In a chain of inserts the last one for each member counts, and a link that is also used elsewhere keeps its own.
target triple = "spir64"

; CHECK: st_global_align(4)_u32 1, [$d0];
; CHECK-NEXT: st_global_align(4)_u32 2, [$d0+4];
; CHECK-NEXT: st_global_align(4)_u32 4, [$d1];
; CHECK-NEXT: st_global_align(4)_u32 2, [$d1+4];
define void @chain(ptr addrspace(1) %early, ptr addrspace(1) %late) {
  %a = insertvalue [2 x i32] poison, i32 1, 0
  %b = insertvalue [2 x i32] %a, i32 2, 1
  %c = insertvalue [2 x i32] %b, i32 3, 0
  %d = insertvalue [2 x i32] %c, i32 4, 0
  store [2 x i32] %b, ptr addrspace(1) %early
  store [2 x i32] %d, ptr addrspace(1) %late
  ret void
}
