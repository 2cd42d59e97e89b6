; RUN: kernelscope run %s --global 1 --arg out=int:zeros(7) --arg x=2147483647 --arg f=-0.0 | FileCheck %s
; CHECK: out = 1, -1, 2147483647, -2147483648, 1, 0, 2147483647

define spir_kernel void @test(ptr addrspace(1) %out, i32 %x, float %f) {
  %product = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %x, i32 2)
  %overflowed = extractvalue { i32, i1 } %product, 1
  %a = zext i1 %overflowed to i32
  %b = call i32 @llvm.ucmp.i32.i32(i32 %x, i32 -1)
  %c = call i32 @llvm.sshl.sat.i32(i32 %x, i32 1)
  %least = call float @llvm.minimum.f32(float 0.0, float %f)
  %d = bitcast float %least to i32
  %is_negative_zero = call i1 @llvm.is.fpclass.f32(float %f, i32 32)
  %e = zext i1 %is_negative_zero to i32
  %is_other = call i1 @llvm.is.fpclass.f32(float %f, i32 991)
  %g = zext i1 %is_other to i32
  %1 = insertelement <7 x i32> zeroinitializer, i32 %a, i32 0
  %2 = insertelement <7 x i32> %1, i32 %b, i32 1
  %3 = insertelement <7 x i32> %2, i32 %c, i32 2
  %4 = insertelement <7 x i32> %3, i32 %d, i32 3
  %5 = insertelement <7 x i32> %4, i32 %e, i32 4
  %6 = insertelement <7 x i32> %5, i32 %g, i32 5
  %most = call i32 @llvm.vector.reduce.smax.v7i32(<7 x i32> %6)
  %7 = insertelement <7 x i32> %6, i32 %most, i32 6
  store <7 x i32> %7, ptr addrspace(1) %out, align 4
  ret void
}
