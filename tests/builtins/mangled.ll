; RUN: kernelscope compile %s --target ir -O0 | FileCheck %s
; A name gives the signs that IR types lack. A call whose types do not fit its name stays a call.

@__spirv_BuiltInLocalInvocationId = external addrspace(1) constant <3 x i64>

; CHECK-LABEL: @opencl(
; CHECK: call <2 x i32> @llvm.umin.v2i32
; CHECK: call i32 @llvm.smin.i32
; CHECK: atomicrmw umax ptr addrspace(1) %p
; CHECK: call {{.*}}double @_Z3sinf(float
define void @opencl(<2 x i32> %v, i32 %x, ptr addrspace(1) %p, float %f) {
  %1 = call <2 x i32> @_Z3minDv2_jS_(<2 x i32> %v, <2 x i32> %v)
  %2 = call i32 @_Z3minii(i32 %x, i32 %x)
  %3 = call i32 @_Z10atomic_maxPU3AS1Vjj(ptr addrspace(1) %p, i32 %x)
  %4 = call double @_Z3sinf(float %f)
  ret void
}

; CHECK-LABEL: @spirv(
; CHECK: @cl.get_local_id{{.*}}(i32 1)
; CHECK: cmpxchg ptr addrspace(1) %p, i32 %expected, i32 %new syncscope("workgroup") acquire
define void @spirv(ptr addrspace(1) %p, i32 %new, i32 %expected) {
  %y = load i64, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInLocalInvocationId, i64 8)
  %old = call i32 @_Z29__spirv_AtomicCompareExchangePU3AS1iiiiii(ptr addrspace(1) %p, i32 2, i32 2, i32 0, i32 %new, i32 %expected)
  ret void
}

; Before LLVM 17 an image was a pointer, and a sampler could be a number.
; CHECK-LABEL: @old_image(target("spirv.Image"
; CHECK: @cl.sampler(i32 18)
; CHECK: @cl.image_sample
define spir_kernel void @old_image(ptr addrspace(1) %image) {
  %slot = alloca ptr addrspace(1)
  store ptr addrspace(1) %image, ptr %slot
  %held = load ptr addrspace(1), ptr %slot
  %texel = call <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_i(ptr addrspace(1) %held, i32 18, <2 x i32> zeroinitializer)
  ret void
}
