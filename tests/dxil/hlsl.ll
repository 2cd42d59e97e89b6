; RUN: kernelscope compile %s --target dxil | FileCheck %s
; RUN: kernelscope compile %s --target dxil -O0 | FileCheck %s
; A module in the form that clang's HLSL front end gives keeps its bindings, and DirectX's layout.
target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64-v96:32:32"
target triple = "dxilv1.2-pc-shadermodel6.2-compute"

%Particle = type { <3 x float>, float }
%__cblayout_Step = type <{ i32, target("dx.Padding", 12), float }>

@particles.name = private constant [10 x i8] c"particles\00"
@log.name = private constant [4 x i8] c"log\00"
@Step.name = private constant [5 x i8] c"Step\00"
@Step.cb = global target("dx.CBuffer", %__cblayout_Step) poison
@frame = external addrspace(2) global i32
@drag = external addrspace(2) global float

; CHECK: ; main: cs_6_2, numthreads(8, 4, 1)
; CHECK-DAG: ; b1: cbuffer Step
; CHECK-DAG: ; u0, space2: RWStructuredBuffer particles
; CHECK-DAG: ; u1, space2: RWByteAddressBuffer log
; CHECK-NOT: alloca
; CHECK: @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %Step, i32 1)
; CHECK: [[ID:%.*]] = call i32 @dx.op.threadId.i32(i32 93, i32 0)
; CHECK: ; Frc
; CHECK: @dx.op.rawBufferStore.f32(i32 140, %dx.types.Handle %particles, i32 [[ID]], i32 12,
; CHECK: @dx.op.rawBufferStore.i32(i32 140, %dx.types.Handle %log, i32 8, i32 undef, i32 [[ID]],
; CHECK: !{i32 1, i32 16}
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,4,1" {
  %step = call target("dx.CBuffer", %__cblayout_Step) @llvm.dx.resource.handlefrombinding.step(i32 0, i32 1, i32 1, i32 0, ptr @Step.name)
  store target("dx.CBuffer", %__cblayout_Step) %step, ptr @Step.cb
  %all = call target("dx.RawBuffer", %Particle, 1, 0) @llvm.dx.resource.handlefrombinding.particles(i32 2, i32 0, i32 1, i32 0, ptr @particles.name)
  %raw = call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefromimplicitbinding.log(i32 0, i32 2, i32 1, i32 0, ptr @log.name)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %particle = call ptr @llvm.dx.resource.getpointer.particles(target("dx.RawBuffer", %Particle, 1, 0) %all, i32 %id)
  %mass = getelementptr %Particle, ptr %particle, i32 0, i32 1
  %drag = load float, ptr addrspace(2) @drag
  %part = call float @llvm.dx.frac.f32(float %drag)
  store float %part, ptr %mass, align 1
  call void @llvm.dx.resource.store.rawbuffer.log(target("dx.RawBuffer", i8, 1, 0) %raw, i32 8, i32 poison, i32 %id)
  ret void
}

!hlsl.cbs = !{!0}
!0 = !{ptr @Step.cb, ptr addrspace(2) @frame, ptr addrspace(2) @drag}
