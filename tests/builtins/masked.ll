; RUN: kernelscope run %s --global 1 --arg out=0,0,0,0,0,0,0,0,0,0 --arg in=1,-2,3 --compare | FileCheck %s
; A lane that is off is not touched, even where it lies past the end of a buffer.

; CHECK: out = 1, 9, 3, 9, 3, 0, 1, 0, 2139095040, 3
define spir_kernel void @masked(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %some = call <4 x i32> @llvm.masked.load.v4i32.p1(ptr addrspace(1) %in, i32 4, <4 x i1> <i1 1, i1 1, i1 1, i1 0>, <4 x i32> zeroinitializer)
  %positive = icmp sgt <4 x i32> %some, zeroinitializer
  %loaded = call <4 x i32> @llvm.masked.load.v4i32.p1(ptr addrspace(1) align 4 %in, <4 x i1> %positive, <4 x i32> splat (i32 9))
  call void @llvm.masked.store.v4i32.p1(<4 x i32> %loaded, ptr addrspace(1) align 4 %out, <4 x i1> splat (i1 true))

  %sources = getelementptr i32, ptr addrspace(1) %in, <4 x i32> <i32 2, i32 99, i32 0, i32 99>
  %gathered = call <4 x i32> @llvm.masked.gather.v4i32.v4p1(<4 x ptr addrspace(1)> %sources, i32 4, <4 x i1> %positive, <4 x i32> poison)
  %places = getelementptr i32, ptr addrspace(1) %out, <4 x i32> <i32 4, i32 5, i32 6, i32 7>
  call void @llvm.masked.scatter.v4i32.v4p1(<4 x i32> %gathered, <4 x ptr addrspace(1)> align 4 %places, <4 x i1> %positive)

  ; An exponent of 2^32 is not one of 0.
  %one = call i32 @_Z12__spirv_LoadPU3AS1i(ptr addrspace(1) %in)
  %wide = zext i32 %one to i64
  %exponent = shl i64 %wide, 32
  %huge = call float @llvm.ldexp.f32.i64(float 1.0, i64 %exponent)
  %ninth = getelementptr i32, i32addrspace(1)* %out, i32 8
  store float %huge, ptr addrspace(1) %ninth
  %tenth = getelementptr i32, ptr addrspace(1) %out, i32 9
  call void @_Z13__spirv_StorePU3AS1iiii(ptr addrspace(1) %tenth, i32 3, i32 3, i32 4)
  ret void
}
