; RUN: opt -S -passes=inline-pointer-carriers %s | FileCheck %s
; RUN: kernelscope run %s --target amdgpu --global 1 --arg p=ulong:81985529216486895,5,0,0 --arg n=3 | FileCheck %s --check-prefix=RESULT
; RUN: kernelscope run %s --target amdgpu -O0 --global 1 --arg p=ulong:81985529216486895,5,0,0 --arg n=3 | FileCheck %s --check-prefix=RESULT
; A union whose type is a local pointer holds a `long`. AMDGPU has 32 bits for such a pointer, and must move all 64.
target triple = "spir64"
%union.either = type { ptr addrspace(3) }

; RESULT: p = 81985529216486895, 5, 81985529216486895, 0
; CHECK-LABEL: define spir_kernel void @copy(
; CHECK-NOT: call {{.*}} @pass_on(
; CHECK: call i32 @unchanged_plain(
define spir_kernel void @copy(ptr addrspace(1) %p, i32 %n) {
entry:
  %second = getelementptr i64, ptr addrspace(1) %p, i32 1
  %third = getelementptr i64, ptr addrspace(1) %p, i32 2
  %a = load %union.either, ptr addrspace(1) %p
  %b = load %union.either, ptr addrspace(1) %second
  %passed = call %union.either @pass_on(%union.either %a)
  %trips = call i32 @unchanged_plain(i32 %n)
  br label %swap
swap:
  %i = phi i32 [ 1, %entry ], [ %next, %swap ]
  %x = phi %union.either [ %passed, %entry ], [ %y, %swap ]
  %y = phi %union.either [ %b, %entry ], [ %x, %swap ]
  %next = add i32 %i, 1
  %goes_on = icmp ult i32 %i, %trips
  br i1 %goes_on, label %swap, label %done
done:
  store %union.either %x, ptr addrspace(1) %third
  ret void
}

define internal %union.either @pass_on(%union.either %value) noinline {
  ret %union.either %value
}

define internal i32 @unchanged_plain(i32 %value) noinline {
  ret i32 %value
}
