; RUN: kernelscope compile %s --target hsail -O0 | FileCheck %s
target triple = "spir64"

; A loop's counter keeps one register, and the branch back needs no move.
; CHECK-LABEL: function &count(
; CHECK: mov_b32 [[I:\$s[0-9]]], 0;
; CHECK-NEXT: @loop:
; CHECK-NEXT: add_u32 [[I]], [[I]], 1;
; CHECK-NEXT: cmp_lt_b1_u32 $c0, [[I]], $s0;
; CHECK-NEXT: cbr_b1 $c0, @loop;
; CHECK-NEXT: st_arg
define i32 @count(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

; Phis that trade values go through a spare register.
; CHECK-LABEL: function &swap(
; CHECK: cbr_b1 $c0, @done;
; CHECK-NEXT: mov_b32 [[SPARE:\$s[0-9]]], [[FIRST:\$s[0-9]]];
; CHECK-NEXT: mov_b32 [[FIRST]], [[SECOND:\$s[0-9]]];
; CHECK-NEXT: mov_b32 [[SECOND]], [[SPARE]];
; CHECK-NEXT: br @loop;
define i32 @swap(i32 %a, i32 %b, ptr addrspace(1) %flag) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %a, %entry ], [ %y, %loop ]
  %y = phi i32 [ %b, %entry ], [ %x, %loop ]
  %word = load volatile i32, ptr addrspace(1) %flag
  %more = icmp ne i32 %word, 0
  br i1 %more, label %loop, label %done
done:
  ret i32 %x
}

; The opposite of an ordered test is an unordered one.
; CHECK-LABEL: function &inverted(
; CHECK: cmp_geu_b1_f32 $c0
; CHECK-NEXT: cbr_b1 $c0, @done;
define void @inverted(float %x, ptr addrspace(1) %out) {
  %is_small = fcmp olt float %x, 1.0
  br i1 %is_small, label %small, label %done
small:
  store float %x, ptr addrspace(1) %out
  br label %done
done:
  ret void
}
