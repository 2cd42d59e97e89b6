; Six descriptors of eight SGPRs each are alive at once, and
; the flags allow 32 SGPRs. The rest wait in the lanes of a
; VGPR (v_writelane, v_readlane), with no scratch memory.

target triple = "amdgcn--"

define amdgpu_ps <4 x float> @layers(ptr addrspace(4) inreg %table, <4 x i32> inreg %sampler, float %u, float %v) {
  %slot0 = getelementptr <8 x i32>, ptr addrspace(4) %table, i32 0
  %image0 = load <8 x i32>, ptr addrspace(4) %slot0
  %slot1 = getelementptr <8 x i32>, ptr addrspace(4) %table, i32 1
  %image1 = load <8 x i32>, ptr addrspace(4) %slot1
  %slot2 = getelementptr <8 x i32>, ptr addrspace(4) %table, i32 2
  %image2 = load <8 x i32>, ptr addrspace(4) %slot2
  %slot3 = getelementptr <8 x i32>, ptr addrspace(4) %table, i32 3
  %image3 = load <8 x i32>, ptr addrspace(4) %slot3
  %slot4 = getelementptr <8 x i32>, ptr addrspace(4) %table, i32 4
  %image4 = load <8 x i32>, ptr addrspace(4) %slot4
  %slot5 = getelementptr <8 x i32>, ptr addrspace(4) %table, i32 5
  %image5 = load <8 x i32>, ptr addrspace(4) %slot5
  br label %blend

blend:
  %sum = phi <4 x float> [ zeroinitializer, %0 ], [ %sum5, %blend ]
  %round = phi i32 [ 0, %0 ], [ %next, %blend ]
  %shift = uitofp i32 %round to float
  %x = fadd float %u, %shift
  %texel0 = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %x, float %v, <8 x i32> %image0, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %sum0 = fadd <4 x float> %sum, %texel0
  %texel1 = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %x, float %v, <8 x i32> %image1, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %sum1 = fadd <4 x float> %sum0, %texel1
  %texel2 = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %x, float %v, <8 x i32> %image2, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %sum2 = fadd <4 x float> %sum1, %texel2
  %texel3 = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %x, float %v, <8 x i32> %image3, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %sum3 = fadd <4 x float> %sum2, %texel3
  %texel4 = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %x, float %v, <8 x i32> %image4, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %sum4 = fadd <4 x float> %sum3, %texel4
  %texel5 = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %x, float %v, <8 x i32> %image5, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %sum5 = fadd <4 x float> %sum4, %texel5
  %next = add i32 %round, 1
  %again = icmp ult i32 %next, 100
  br i1 %again, label %blend, label %done

done:
  ret <4 x float> %sum5
}

declare <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32, float, float, <8 x i32>, <4 x i32>, i1, i32, i32)
