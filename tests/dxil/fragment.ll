; An entry point from HLSL, as it is quoted without its attributes and the name of its buffer.
; RUN: kernelscope compile %s --target dxil 2>&1 | FileCheck %s

; CHECK: warning: '@name' is not defined, so it is taken for an external variable
; CHECK: define void @entry()
; CHECK: @dx.op.createHandle(i32 57, i8 1, i32 0, i32 3,
; CHECK: @dx.op.rawBufferStore.f32
target triple = "dxil-pc-shadermodel6.2-compute"

define void @entry() #7 {
  %buffer = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr @name)
  %element = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", float, 1, 0) %buffer, i32 2)
  store float 1.5, ptr %element
  ret void
}
