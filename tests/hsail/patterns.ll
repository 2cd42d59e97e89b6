; RUN: kernelscope compile %s --target hsail -O0 | FileCheck %s
target triple = "spir64"

; CHECK-LABEL: function &fields(
; CHECK: bitextract_u32 $s{{[0-9]}}, $s0, 5, 6;
; CHECK-NEXT: bitextract_s32 $s{{[0-9]}}, $s0, 4, 20;
; This mask reaches past the top, into copies of the sign.
; CHECK-NEXT: shr_s32 $s0, $s0, 28;
; CHECK-NEXT: and_b32 $s0, $s0, 255;
define <3 x i32> @fields(i32 %x) {
  %down = lshr i32 %x, 5
  %unsigned = and i32 %down, 63
  %up = shl i32 %x, 8
  %signed = ashr i32 %up, 12
  %top = ashr i32 %x, 28
  %byte = and i32 %top, 255
  %one = insertelement <3 x i32> poison, i32 %unsigned, i32 0
  %two = insertelement <3 x i32> %one, i32 %signed, i32 1
  %all = insertelement <3 x i32> %two, i32 %byte, i32 2
  ret <3 x i32> %all
}

; CHECK-LABEL: function &counts(
; CHECK-NOT: and_b32
; CHECK: shl_u32 $s0, $s0, $s1;
; CHECK-NEXT: and_b32 $s1, $s1, 15;
define i32 @counts(i32 %x, i32 %n) {
  %wrapped = and i32 %n, 31
  %left = shl i32 %x, %wrapped
  %small = and i32 %n, 15
  %right = lshr i32 %left, %small
  ret i32 %right
}

; The shift reads the count from before its mask, so that must not vanish into a field.
; CHECK-LABEL: function &shared_count(
; CHECK: shr_u32 [[COUNT:\$s[0-9]]], {{.*}}, 4;
; CHECK-NEXT: and_b32 {{.*}}, [[COUNT]], 31;
; CHECK-NEXT: shl_u32 {{.*}}, [[COUNT]];
define i32 @shared_count(i32 %x, i32 %n) {
  %down = lshr i32 %n, 4
  %count = and i32 %down, 31
  %left = shl i32 %x, %count
  %sum = add i32 %left, %count
  ret i32 %sum
}

; CHECK-LABEL: function &quotients(
; CHECK: nrcp_f32 $s0, $s0;
; CHECK-NEXT: div_f32 $s0, 0F3f800000, $s0;
define float @quotients(float %x) {
  %rough = fdiv afn float 1.0, %x
  %exact = fdiv float 1.0, %rough
  ret float %exact
}

; CHECK-LABEL: function &both(
; CHECK: cmp_ge_b1_s32
; CHECK-NEXT: cmp_ne_b1_u32
; CHECK-NEXT: or_b1
; CHECK-NEXT: cbr_b1 $c0, @done;
; CHECK-NEXT: st_global
define void @both(i32 %x, i32 %y, ptr addrspace(1) %out) {
  %first = icmp slt i32 %x, 4
  %second = icmp eq i32 %y, 0
  %both = and i1 %first, %second
  br i1 %both, label %write, label %done
write:
  store i32 1, ptr addrspace(1) %out
  br label %done
done:
  ret void
}

; The value for skipping an arm is set before the branch, unless its register is still in use.
; CHECK-LABEL: function &skipped(
; CHECK: mov_b32 $s0, 7;
; CHECK-NEXT: cbr_b1 $c0, @done;
; CHECK-NEXT: ld_global
; CHECK-NEXT: @done:
define i32 @skipped(i32 %n, ptr addrspace(1) %in) {
entry:
  %is_wanted = icmp ne i32 %n, 0
  br i1 %is_wanted, label %read, label %done
read:
  %word = load i32, ptr addrspace(1) %in
  br label %done
done:
  %result = phi i32 [ 7, %entry ], [ %word, %read ]
  ret i32 %result
}

; CHECK-LABEL: function &in_use(
; CHECK: cbr_b1 $c0, @add;
; CHECK-NEXT: mov_b32 $s0, 7;
; CHECK: add_u32 $s0, $s0, 1;
define i32 @in_use(i32 %n) {
entry:
  %is_wanted = icmp ne i32 %n, 0
  br i1 %is_wanted, label %add, label %done
add:
  %next = add i32 %n, 1
  br label %done
done:
  %result = phi i32 [ 7, %entry ], [ %next, %add ]
  ret i32 %result
}
