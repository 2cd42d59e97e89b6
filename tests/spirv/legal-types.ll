; RUN: kernelscope compile %s --target spirv -O0 | FileCheck %s
; Vectors that SPIR-V has stay whole. Others are taken apart, and travel as arrays.
target triple = "spir64"

; CHECK-LABEL: %legal = OpFunction
; CHECK: [[LESS:%.*]] = OpSLessThan %v8bool
; CHECK: OpSelect %v8uint [[LESS]] %v8uint_4294967295 %null_v8uint
define <8 x i32> @legal(<8 x i32> %a, <8 x i32> %b) {
  %less = icmp slt <8 x i32> %a, %b
  %mask = sext <8 x i1> %less to <8 x i32>
  ret <8 x i32> %mask
}

; CHECK-LABEL: %five = OpFunction %_arr_float_5
; CHECK-COUNT-5: OpFAdd %float
; CHECK: OpCompositeConstruct %_arr_float_5
define <5 x float> @five(<5 x float> %a) {
  %twice = fadd <5 x float> %a, %a
  ret <5 x float> %twice
}

; The next element is 32 bytes on, where an array of five would give 20.
; CHECK-LABEL: %stride = OpFunction
; CHECK: OpIMul %ulong %index %ulong_32
define ptr addrspace(1) @stride(ptr addrspace(1) %p, i64 %index) {
  %at = getelementptr <5 x float>, ptr addrspace(1) %p, i64 %index
  ret ptr addrspace(1) %at
}
