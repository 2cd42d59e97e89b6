; RUN: kernelscope compile %s --target dxil -O0 | FileCheck %s
target triple = "spir64"

; CHECK-LABEL: define void @endless()
; CHECK: br i1 true, label %loop, label %never
define spir_kernel void @endless() {
  br label %loop
loop:
  br label %loop
}

; CHECK-LABEL: define void @missing_instructions()
; CHECK: xor i32 {{.*}}, -2147483648
; CHECK: ; SplitDouble
; CHECK-NOT: bitcast
; CHECK: i32 8, i32 undef, i32 0, i32 undef, i32 undef, i32 undef, i8 1, i32 4)
; CHECK-NEXT: ret void
define spir_kernel void @missing_instructions(ptr addrspace(1) %out, double %x) {
  %negated = fneg double %x
  %bits = bitcast double %negated to i64
  store i64 %bits, ptr addrspace(1) %out
  %next = getelementptr i64, ptr addrspace(1) %out, i64 1
  store i32 undef, ptr addrspace(1) %next
  unreachable
}
