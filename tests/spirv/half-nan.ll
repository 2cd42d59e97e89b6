; RUN: kernelscope compile %s --target spirv | FileCheck %s
; OpIsNan and OpOrdered would need the runtime's library for half.
target triple = "spir64"

; CHECK: OpFUnordNotEqual %bool %x %x
define i1 @is_nan(half %x) {
  %result = fcmp uno half %x, %x
  ret i1 %result
}

; CHECK: [[A:%.*]] = OpFOrdEqual %bool %a %a
; CHECK: [[B:%.*]] = OpFOrdEqual %bool %b %b
; CHECK: OpLogicalAnd %bool [[A]] [[B]]
define i1 @are_ordered(half %a, half %b) {
  %result = fcmp ord half %a, %b
  ret i1 %result
}
