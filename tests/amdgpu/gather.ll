; RUN: kernelscope compile %s --target amdgpu --cpu gfx1030 | FileCheck %s
; RUN: not kernelscope compile %s --target amdgpu --cpu gfx1100 2>&1 | FileCheck %s --check-prefix=GONE
; CHECK: image_gather4_l_o
; GONE: Kernelscope cannot compile '{{.*}}' for gfx1100
define amdgpu_ps <4 x float> @main(<8 x i32> inreg %image, <4 x i32> inreg %sampler, i32 %offset, float %u) {
  %texels = call <4 x float> @llvm.amdgcn.image.gather4.l.o.2d.v4f32.f32(i32 1, i32 %offset, float %u, float %u, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texels
}
