; The wave may skip the inner loop's latch on its way out, so the outer latch cannot use a constant that is made there.
; RUN: kernelscope run %s --compare --global 4 --arg out=int:0,0,0,0 --arg start=100 | FileCheck %s
; CHECK: out = 100, 101, 102, 103{{$}}
define spir_kernel void @shared_latch(ptr addrspace(1) %out, i32 %start) {
entry:
  %id = call i64 @_Z13get_global_idj(i32 0)
  %cell = getelementptr i32, ptr addrspace(1) %out, i64 %id
  %item = trunc i64 %id to i32
  %goal = add i32 %item, 100
  br label %outer
outer:
  %first = phi i32 [ %start, %entry ], [ 1, %latch ]
  br label %inner
inner:
  %step = phi i32 [ %first, %outer ], [ 1, %latch ]
  %old = load volatile i32, ptr addrspace(1) %cell
  %sum = add i32 %old, %step
  store volatile i32 %sum, ptr addrspace(1) %cell
  %goes_on = icmp slt i32 %sum, %goal
  br i1 %goes_on, label %latch, label %done
latch:
  %is_first = icmp eq i32 %sum, 100
  br i1 %is_first, label %inner, label %outer
done:
  ret void
}

declare i64 @_Z13get_global_idj(i32)
