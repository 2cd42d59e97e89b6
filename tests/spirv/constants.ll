; RUN: kernelscope compile %s --target spirv | FileCheck %s
; Literals are unsigned, special floats are hexadecimal, and an initialiser can hold addresses.
target triple = "spir-unknown-unknown"

; CHECK: OpMemoryModel Physical32 OpenCL
; CHECK: OpDecorate %floats LinkageAttributes "floats" Export
; CHECK: OpDecorate %elsewhere LinkageAttributes "elsewhere" Import
; CHECK: OpConstant %float 0x1p+128
; CHECK: OpConstant %float 0x1.8p+128
; CHECK: OpConstant %float 0x1p-149
; CHECK: OpConstant %float -0.5
@floats = addrspace(2) constant [4 x float] [float 0x7FF0000000000000, float 0x7FF8000000000000, float 0x36A0000000000000, float -0.5]
; CHECK: OpConstant %ushort 65535
@negative = addrspace(2) constant i16 -1
; CHECK: [[BYTES:%.*]] = OpSpecConstantOp %_ptr_UniformConstant_uchar Bitcast %floats
; CHECK: [[SECOND:%.*]] = OpSpecConstantOp %_ptr_UniformConstant_uchar PtrAccessChain [[BYTES]] %uint_4
; CHECK: %address = OpVariable %{{.*}} UniformConstant [[SECOND]]
@address = addrspace(2) constant ptr addrspace(2) getelementptr (float, ptr addrspace(2) @floats, i32 1)
; CHECK: OpSpecConstantComposite %_arr__ptr_UniformConstant_uchar_2
@addresses = addrspace(2) constant [2 x ptr addrspace(2)] [ptr addrspace(2) @floats, ptr addrspace(2) null]
@elsewhere = external addrspace(1) global i32

define i32 @read() {
  %value = load i32, ptr addrspace(1) @elsewhere
  ret i32 %value
}
