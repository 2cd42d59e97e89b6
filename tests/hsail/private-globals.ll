; RUN: kernelscope compile %s --target hsail -O0 | FileCheck %s
; No target can initialise private memory, so such a variable moves to constant memory.
target triple = "spir64"

; CHECK: readonly_u32 &table[2] = u32[](3, 5);
@table = private constant [2 x i32] [i32 3, i32 5]
@counter = internal global i32 7

; A constant that is only read needs no copy, but a variable does.
; CHECK-LABEL: kernel &__OpenCL_run_kernel(
; CHECK-NOT: %table
; CHECK: private_u32 %counter;
; CHECK-NOT: %table
; CHECK: ld_readonly_align(4)_u32 $s{{[0-9]}}, [&table][$d{{[0-9]}}];
define spir_kernel void @run(i64 %index) {
  %at = getelementptr i32, ptr @table, i64 %index
  %entry = load i32, ptr %at
  store i32 %entry, ptr @counter
  ret void
}
