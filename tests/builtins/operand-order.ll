; RUN: kernelscope run %s --compare --global 1 --arg words=uint:0x44332211,0x88776655 --arg floats=float:-2.75,0,9,9 | FileCheck %s

; HSAIL's instructions take the low word first: 0x55443322 and 0x66554433, which are then reversed.
; CHECK: words = 1716864051, 1430532898{{$}}
; CHECK: floats = -0.75, -2, 0, 1{{$}}
define spir_kernel void @k(ptr addrspace(1) %words, ptr addrspace(1) %floats) {
  %both = load <2 x i32>, ptr addrspace(1) %words
  %low = extractelement <2 x i32> %both, i32 0
  %high = extractelement <2 x i32> %both, i32 1
  %bits = call i32 @llvm.hsail.bitalign(i32 %low, i32 %high, i32 8)
  %bytes = call i32 @llvm.hsail.bytealign(i32 %low, i32 %high, i32 2)
  %first = insertelement <2 x i32> poison, i32 %bits, i32 0
  %second = insertelement <2 x i32> %first, i32 %bytes, i32 1
  %reversed = call <2 x i32> @llvm.vector.reverse.v2i32(<2 x i32> %second)
  store <2 x i32> %reversed, ptr addrspace(1) %words

  %given = load <2 x float>, ptr addrspace(1) %floats
  %x = extractelement <2 x float> %given, i32 0
  %angle = extractelement <2 x float> %given, i32 1
  %parts = call { float, float } @llvm.modf.f32(float %x)
  %waves = call { float, float } @llvm.sincos.f32(float %angle)
  %rest = getelementptr float, ptr addrspace(1) %floats, i32 2
  store { float, float } %parts, ptr addrspace(1) %floats
  store { float, float } %waves, ptr addrspace(1) %rest
  ret void
}
