; RUN: kernelscope compile %s --target hsail -O0 | FileCheck %s
; Integers of odd widths inside arguments.
target triple = "spir64"

; The bits above the 24 are arbitrary.
; CHECK-LABEL: function &member(
; CHECK: ld_arg_align(4)_u32 [[WORD:\$s[0-9]+]], [%pair][4];
; CHECK: bitextract_s32 {{\$s[0-9]+}}, [[WORD]], 0, 24;
define i32 @member({ i32, i24 } %pair) {
  %odd = extractvalue { i32, i24 } %pair, 1
  %wide = sext i24 %odd to i32
  ret i32 %wide
}

; CHECK-LABEL: function &lane(
; CHECK: arg_u64 %lanes[2]
; CHECK: bitextract_u64 {{\$d[0-9]+}}, {{\$d[0-9]+}}, 0, 48;
define i64 @lane(<2 x i48> %lanes) {
  %odd = extractelement <2 x i48> %lanes, i32 1
  %wide = zext i48 %odd to i64
  ret i64 %wide
}

; Both lanes share the byte before the next member.
; CHECK-LABEL: function &packs(
; CHECK: bitextract_u32 [[LOW:\$s[0-9]+]], 5, 0, 3;
; CHECK: bitextract_u32 [[HIGH:\$s[0-9]+]], 2, 0, 3;
; CHECK: shl_u32 [[RAISED:\$s[0-9]+]], [[HIGH]], 3;
; CHECK: or_b32 [[BYTE:\$s[0-9]+]], [[LOW]], [[RAISED]];
; CHECK: st_arg_u8 [[BYTE]], [%ret];
; CHECK: st_arg_u8 9, [%ret][1];
define { <2 x i3>, i8 } @packs() {
  ret { <2 x i3>, i8 } { <2 x i3> <i3 5, i3 2>, i8 9 }
}

; CHECK-LABEL: function &unpacks(
; CHECK: ld_arg_u8 [[BYTE:\$s[0-9]+]], [%pair];
; CHECK: bitextract_u32 {{\$s[0-9]+}}, [[BYTE]], 7, 1;
define i1 @unpacks({ <8 x i1>, i8 } %pair) {
  %flags = extractvalue { <8 x i1>, i8 } %pair, 0
  %last = extractelement <8 x i1> %flags, i32 7
  ret i1 %last
}
