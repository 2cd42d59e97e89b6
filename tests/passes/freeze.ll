; An unswitched loop branches on a frozen test, even where the sum in it wraps. That tells nothing about `%n`.
; RUN: kernelscope run %s --compare --global 1 --arg 'out=int:zeros(1)' --arg n=-8 --arg m=2147483647 | FileCheck %s
; CHECK: out = -2{{$}}
define spir_kernel void @unswitched(ptr addrspace(1) %out, i32 %n, i32 %m) {
  %positive = and i32 %m, 2147483647
  %sum = add nsw i32 %positive, 2
  %is_less = icmp slt i32 %n, %sum
  %frozen = freeze i1 %is_less
  br i1 %frozen, label %less, label %more
less:
  %x = sdiv i32 %n, 4
  store i32 %x, ptr addrspace(1) %out
  ret void
more:
  %y = sdiv i32 %n, 4
  store volatile i32 %y, ptr addrspace(1) %out
  ret void
}

; RUN: opt -S -passes=instcombine %s | FileCheck %s --check-prefix=PLAIN
; PLAIN-LABEL: @no_promise(
; PLAIN-NOT: freeze
define i32 @no_promise(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  %frozen = freeze i32 %sum
  ret i32 %frozen
}
