; RUN: kernelscope compile %s -O0 --target ir | FileCheck %s
; RUN: kernelscope compile %s --kernel sample --target amdgpu | FileCheck %s --check-prefix=AMDGPU
target triple = "spir64"

; AMDGPU: image_sample
; CHECK-LABEL: @sample(
; CHECK-NOT:   SampledImage
; CHECK:       call <4 x i32> @{{.*}}image_sample{{.*}}%image, {{.*}}%sampler, <2 x float> %at, i32 1)
define spir_kernel void @sample(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler, <2 x float> %at, ptr addrspace(1) %out) {
  %pair = call target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) @__spirv_SampledImage(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler)
  %texel = call <4 x i32> @__spirv_ImageSampleExplicitLod_Rint4(target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) %pair, <2 x float> %at, i32 2, float 0.0)
  store <4 x i32> %texel, ptr addrspace(1) %out
  ret void
}

; The image operands give the sign, and a narrow texel is the first channel.
; CHECK-LABEL: @narrow(
; CHECK:       call <4 x i32> @{{.*}}image_read{{.*}}, i32 %at, i32 0)
; CHECK:       trunc i32 {{.*}} to i16
; CHECK:       sext i16 {{.*}} to i32
; CHECK:       image_write{{.*}}, i32 %at, <4 x i32> {{.*}}, i32 1)
define spir_kernel void @narrow(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 2) %image, i32 %at) {
  %texel = call i16 @__spirv_ImageRead_Rshort(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 2) %image, i32 %at, i32 8192)
  call void @__spirv_ImageWrite(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 2) %image, i32 %at, i16 %texel, i32 4096)
  ret void
}

; The layers come after the dimensions, formats count from 0, and another level than the first stays a call.
; CHECK-LABEL: @measure(
; CHECK:       image_size{{.*}}, i32 0)
; CHECK:       image_size{{.*}}, i32 3)
; CHECK:       sub i32 {{.*}}, 4304
; CHECK:       call {{.*}}@__spirv_ImageQuerySizeLod_Rint2({{.*}}, i32 1)
define spir_kernel void @measure(target("spirv.Image", void, 0, 0, 1, 0, 0, 0, 0) %image, ptr addrspace(1) %out) {
  %size = call <2 x i32> @__spirv_ImageQuerySizeLod_Rint2(target("spirv.Image", void, 0, 0, 1, 0, 0, 0, 0) %image, i32 0)
  store volatile <2 x i32> %size, ptr addrspace(1) %out
  %format = call i32 @__spirv_ImageQueryFormat(target("spirv.Image", void, 0, 0, 1, 0, 0, 0, 0) %image)
  store volatile i32 %format, ptr addrspace(1) %out
  %smaller = call <2 x i32> @__spirv_ImageQuerySizeLod_Rint2(target("spirv.Image", void, 0, 0, 1, 0, 0, 0, 0) %image, i32 1)
  store volatile <2 x i32> %smaller, ptr addrspace(1) %out
  ret void
}
