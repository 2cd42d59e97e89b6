; RUN: kernelscope run %s --global 1 --arg out=int:zeros(3) --arg x=-3 --compare | FileCheck %s
; Parts of names that look like the suffix for a type, and the reverse.
; CHECK: out = 7, -15, 1

define spir_kernel void @test(ptr addrspace(1) %out, i32 %x) {
  %sum = call float @llvm.experimental.vector.reduce.v2.fadd.f32.v2f32(float 1.0, <2 x float> <float 2.0, float 4.0>)
  %a = fptosi float %sum to i32
  %b = call i32 @llvm.amdgcn.mul.i24.i32(i32 %x, i32 5)
  %narrow = trunc i32 %x to i24
  %pair = call { i24, i1 } @llvm.uadd.with.overflow.i24(i24 %narrow, i24 3)
  %carry = extractvalue { i24, i1 } %pair, 1
  %c = zext i1 %carry to i32
  %1 = insertelement <3 x i32> zeroinitializer, i32 %a, i32 0
  %2 = insertelement <3 x i32> %1, i32 %b, i32 1
  %3 = insertelement <3 x i32> %2, i32 %c, i32 2
  store <3 x i32> %3, ptr addrspace(1) %out, align 4
  ret void
}
