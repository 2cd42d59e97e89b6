; RUN: opt -S -passes=dce %s | FileCheck %s
; An instruction goes if nothing with an effect depends on it.

; CHECK-LABEL: @unused_load_and_cycle(
; CHECK-NOT: {{%dead|%idle}}
; CHECK: ret void
define void @unused_load_and_cycle(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %idle = phi i32 [ 0, %entry ], [ %dead, %loop ]
  %dead_load = load i32, ptr %p
  %dead = add i32 %idle, %dead_load
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

define void @unchanged_volatile_load(ptr %p) {
  %kept = load volatile i32, ptr %p
  ret void
}
