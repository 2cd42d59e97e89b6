; RUN: opt -S -passes=localize-private-globals %s | FileCheck %s
; A private variable at program scope moves to constant memory, and a kernel that writes it gets a copy.

; CHECK: @counter = {{.*}}addrspace(2) constant i32 5
@counter = internal global i32 5
@shared = addrspace(1) global i32 5

; CHECK-LABEL: @writes(
; CHECK: [[COPY:%.*]] = alloca i32
; CHECK: call void @llvm.memcpy{{.*}}[[COPY]], {{.*}}@counter, i{{32|64}} 4
; CHECK: store i32 %x, ptr [[COPY]]
define spir_kernel void @writes(i32 %x) {
  store i32 %x, ptr @counter
  ret void
}

define spir_kernel void @unchanged_global_memory(i32 %x) {
  store i32 %x, ptr addrspace(1) @shared
  ret void
}
