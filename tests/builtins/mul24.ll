; RUN: kernelscope compile %s --target hsail | FileCheck %s --check-prefix=HSAIL
; RUN: kernelscope compile %s --target spirv | FileCheck %s --check-prefix=SPIRV
; Unlike OpenCL's mul24, AMD's is defined for wider factors, and cuts them.

; HSAIL-COUNT-2: bitextract_s32
; HSAIL-NEXT: mul_u32
; SPIRV-COUNT-2: OpShiftRightArithmetic
; SPIRV-NEXT: OpIMul
define i32 @cut(i32 %a, i32 %b) {
  %product = call i32 @llvm.amdgcn.mul.i24(i32 %a, i32 %b)
  ret i32 %product
}

declare i32 @llvm.amdgcn.mul.i24(i32, i32)
