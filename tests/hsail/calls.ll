; RUN: kernelscope compile %s --target hsail | FileCheck %s
; What is called before its definition is declared, and each call has an argument block.
target triple = "spir64"

; CHECK: decl function &depth(arg_u32 %ret)(
; CHECK: decl prog function &imported(arg_u8 %ret)(

; CHECK-LABEL: {{^}}function &depth(arg_u32 %ret)(
; CHECK: {
; CHECK: arg_u32 [[RESULT:%ret.[0-9]+]];
; CHECK-NEXT: arg_u32 [[N:%n.[0-9]+]];
; CHECK-NEXT: st_arg_align(4)_u32 $s{{[0-9]}}, [[[N]]];
; CHECK-NEXT: call &depth ([[RESULT]]) ([[N]]);
; CHECK-NEXT: ld_arg_align(4)_u32 $s{{[0-9]}}, [[[RESULT]]];
; CHECK-NEXT: }
define internal i32 @depth(i32 %n) noinline {
  %is_leaf = icmp eq i32 %n, 0
  br i1 %is_leaf, label %leaf, label %deeper
deeper:
  %less = add i32 %n, -1
  %below = call i32 @depth(i32 %less)
  %sum = add i32 %below, 1
  ret i32 %sum
leaf:
  ret i32 0
}

; The load of a narrow result extends it.
; CHECK-LABEL: {{^}}prog function &exported(
; CHECK: ld_arg_s8
; CHECK-NOT: cvt
; CHECK: call &depth
define i32 @exported() {
  %narrow = call i8 @imported(<2 x float> <float 1.0, float 2.0>)
  %wide = sext i8 %narrow to i32
  %result = call i32 @depth(i32 %wide)
  ret i32 %result
}

declare i8 @imported(<2 x float>)
