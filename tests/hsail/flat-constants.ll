; RUN: kernelscope compile %s --target hsail -O0 | FileCheck %s
; The readonly segment has no flat addresses.
target triple = "spir64"

; CHECK: global_u32 &table[2]
@table = internal addrspace(2) constant [2 x i32] [i32 1, i32 2]

; CHECK: lda_global_u64 $d0, [&table];
define ptr addrspace(4) @flat() {
  %flat = addrspacecast ptr addrspace(2) @table to ptr addrspace(4)
  ret ptr addrspace(4) %flat
}
