; RUN: kernelscope compile %s --target amdgpu --cpu gfx900 | FileCheck %s
; RUN: not kernelscope compile %s --target amdgpu --cpu gfx942 2>&1 | FileCheck %s --check-prefix=ERROR
; CHECK-NOT: .amdgcn_target

; Helper lanes run for the derivatives, but do not export.
; CHECK-LABEL: textured:
; CHECK: s_mov_b64 [[PIXELS:s\[[0-9:]+\]]], exec
; CHECK-NEXT: s_wqm_b64 exec, exec
; CHECK-NEXT: s_mov_b32 m0, s12
; CHECK: v_interp_p1_f32 [[U:v[0-9]+]], v0, attr2.y
; CHECK: v_interp_p2_f32 [[U]], v1, attr2.y
; CHECK: image_sample {{.*}}, s[0:7], s[8:11] dmask:0xf
; CHECK: s_and_b64 exec, exec, vcc
; CHECK: s_and_saveexec_b64 {{.*}}, [[PIXELS]]
; CHECK: exp mrt0 v{{[0-9]+}}, off, off, off done vm
; ERROR: error: Kernelscope cannot compile 'llvm.amdgcn.interp.p1' for gfx942
define amdgpu_ps void @textured(<8 x i32> inreg %image, <4 x i32> inreg %sampler, i32 inreg %primitive, float %i, float %j) {
  %half = call float @llvm.amdgcn.interp.p1(float %i, i32 1, i32 2, i32 %primitive)
  %u = call float @llvm.amdgcn.interp.p2(float %half, float %j, i32 1, i32 2, i32 %primitive)
  %texel = call <4 x float> @llvm.amdgcn.image.sample.1d.v4f32.f32(i32 15, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %red = extractelement <4 x float> %texel, i32 0
  %alpha = extractelement <4 x float> %texel, i32 3
  %visible = fcmp ogt float %alpha, 0.5
  call void @llvm.amdgcn.kill(i1 %visible)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %red, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}

; Lanes with different descriptors are served in turn.
; CHECK-LABEL: own_buffer:
; CHECK: [[LOOP:.LBB[0-9_]+]]:
; CHECK: v_readfirstlane_b32
; CHECK: buffer_load_dword
; CHECK: s_cbranch_execnz [[LOOP]]
; CHECK: ; return to shader part epilog
define amdgpu_vs float @own_buffer(<4 x i32> %buffer, i32 %offset) {
  %value = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %buffer, i32 %offset, i32 0, i32 0)
  ret float %value
}

declare float @llvm.amdgcn.interp.p1(float, i32, i32, i32)
declare float @llvm.amdgcn.interp.p2(float, float, i32, i32, i32)
declare <4 x float> @llvm.amdgcn.image.sample.1d.v4f32.f32(i32, float, <8 x i32>, <4 x i32>, i1, i32, i32)
declare float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32>, i32, i32, i32)
declare void @llvm.amdgcn.kill(i1)
declare void @llvm.amdgcn.exp.f32(i32, i32, float, float, float, float, i1, i1)
