; RUN: kernelscope compile %s --target ir | FileCheck %s
; Where a mangled name cannot be read as far as an integer, its sign is not guessed.
target triple = "spir64"

; CHECK: call i32 @_Z3maxN4mine4wordES0_(
; CHECK: call i32 @llvm.umax.i32(
define i32 @larger(i32 %a, i32 %b) {
  %unknown = call i32 @_Z3maxN4mine4wordES0_(i32 %a, i32 %b)
  %known = call i32 @_Z3maxjj(i32 %unknown, i32 %b)
  ret i32 %known
}
