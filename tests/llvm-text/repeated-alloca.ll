; RUN: not kernelscope compile %s --kernel kept --target ir 2>&1 | FileCheck %s
; RUN: kernelscope run %s --kernel used_at_once --compare --global 1 --arg out=int:0 | FileCheck %s --check-prefix=VALUES

define spir_kernel void @kept(ptr addrspace(1) %out) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %former = phi ptr [ null, %entry ], [ %slot, %loop ]
; CHECK: :[[@LINE+1]]:{{.*}} error: the address of an alloca in a loop cannot outlive its iteration
  %slot = alloca i32
  store i32 %i, ptr %slot
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 3
  br i1 %more, label %loop, label %end
end:
  %x = load i32, ptr %former
  store i32 %x, ptr addrspace(1) %out
  ret void
}

; VALUES: out = 2{{$}}
define spir_kernel void @used_at_once(ptr addrspace(1) %out) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %slot = alloca i32
  store volatile i32 %i, ptr %slot
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 3
  br i1 %more, label %loop, label %end
end:
  %x = load volatile i32, ptr %slot
  store i32 %x, ptr addrspace(1) %out
  ret void
}
