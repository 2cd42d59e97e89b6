; RUN: opt -S -passes=instcombine %s | FileCheck %s

; CHECK-LABEL: @powers_of_two(
; CHECK-NEXT: %a = shl i32 %x, 3
; CHECK-NEXT: %b = lshr i32 %y, 2
; CHECK-NEXT: %c = sdiv i32 %y, 4
define i32 @powers_of_two(i32 %x, i32 %y) {
  %a = mul i32 8, %x
  %b = udiv i32 %y, 4
  %c = sdiv i32 %y, 4
  %ab = xor i32 %a, %b
  %all = xor i32 %ab, %c
  ret i32 %all
}

; CHECK-LABEL: @known_bits(
; CHECK-NEXT: ret i1 true
define i1 @known_bits(i8 %x) {
  %wide = zext i8 %x to i32
  %sum = add i32 %wide, 5
  %small = icmp slt i32 %sum, 512
  ret i1 %small
}

; CHECK-LABEL: @minimum(
; CHECK-NEXT: call i32 @llvm.smin.i32(i32 %a, i32 %b)
define i32 @minimum(i32 %a, i32 %b) {
  %less = icmp sgt i32 %a, %b
  %min = select i1 %less, i32 %b, i32 %a
  ret i32 %min
}

; Adding +0 turns -0 into +0, and a third has no exact reciprocal.
; CHECK-LABEL: @floats(
; CHECK-NEXT: %b = fadd float %x, 0.000000e+00
; CHECK-NEXT: %c = fmul float %b, 2.500000e-01
; CHECK-NEXT: %d = fdiv float %c, 3.000000e+00
define float @floats(float %x) {
  %a = fadd float %x, -0.0
  %b = fadd float %a, 0.0
  %c = fdiv float %b, 4.0
  %d = fdiv float %c, 3.0
  ret float %d
}

; CHECK-LABEL: @lanes(
; CHECK-NEXT: ret i32 %x
define i32 @lanes(<2 x i32> %v, i32 %x) {
  %set = insertelement <2 x i32> %v, i32 %x, i32 0
  %swapped = shufflevector <2 x i32> %set, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  %lane = extractelement <2 x i32> %swapped, i32 1
  ret i32 %lane
}

@table = internal addrspace(2) constant [3 x i16] [i16 1, i16 -2, i16 3]

; CHECK-LABEL: @constant_memory(
; CHECK-NEXT: ret i16 -2
define i16 @constant_memory() {
  %value = load i16, ptr addrspace(2) getelementptr ([3 x i16], ptr addrspace(2) @table, i32 0, i32 1)
  ret i16 %value
}

; CHECK-LABEL: @zero_test_of_extension(
; CHECK-NEXT: icmp ne i8 %x, 0
define i1 @zero_test_of_extension(i8 %x) {
  %wide = sext i8 %x to i32
  %test = icmp ne i32 %wide, 0
  ret i1 %test
}

; The second mask clears a bit that the shift keeps.
; CHECK-LABEL: @mask_shifted_out(
; CHECK-NEXT: %a = shl i32 %x, 24
; CHECK-NEXT: %low = and i32 %y, 127
define i32 @mask_shifted_out(i32 %x, i32 %y) {
  %byte = and i32 %x, 255
  %a = shl i32 %byte, 24
  %low = and i32 %y, 127
  %b = shl i32 %low, 24
  %both = xor i32 %a, %b
  ret i32 %both
}

; CHECK-LABEL: @shift_of_extension(
; CHECK-NEXT: %a = ashr i32 %x, 6
; CHECK-NEXT: %b = lshr i32 %y, 7
define i32 @shift_of_extension(i32 %x, i32 %y) {
  %signed = sext i32 %x to i64
  %first = lshr i64 %signed, 6
  %a = trunc i64 %first to i32
  %unsigned = zext i32 %y to i64
  %second = ashr i64 %unsigned, 7
  %b = trunc i64 %second to i32
  %both = xor i32 %a, %b
  ret i32 %both
}

; No carry can arise, so the sum wraps in neither sense.
; CHECK-LABEL: @carry_free(
; CHECK: add nuw nsw i32 %high, 3
define i32 @carry_free(i32 %x) {
  %high = shl i32 %x, 2
  %sum = add i32 %high, 3
  ret i32 %sum
}

; Adding zero turns -0 into 0.
define float @unchanged_addition_of_zero(float %x) {
  %y = fadd float %x, 0.0
  ret float %y
}
