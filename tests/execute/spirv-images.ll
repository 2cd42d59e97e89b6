; The values of SPIR-V's image instructions. Texel n of an `iota` image holds 4n, 4n + 1, 4n + 2 and 4n + 3.
target triple = "spir64"

; RUN: kernelscope run %s --compare --cpu gfx900 --kernel sample --global 1 --arg 'image=iota(2x2)' --arg sampler=linear,normalized --arg 'out=float:zeros(5)' | FileCheck %s --check-prefix=SAMPLE
; SAMPLE: out = 6, 7, 8, 9, 4{{$}}
define spir_kernel void @sample(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler, ptr addrspace(1) %out) {
  %pair = call target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) @__spirv_SampledImage(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler)
  %middle = call <4 x float> @__spirv_ImageSampleExplicitLod_Rfloat4(target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) %pair, <2 x float> <float 0.5, float 0.5>, i32 2, float 0.0)
  store <4 x float> %middle, ptr addrspace(1) %out
  %corner = call float @__spirv_ImageSampleExplicitLod_Rfloat(target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) %pair, <2 x float> <float 0.75, float 0.25>, i32 2, float 0.0)
  %last = getelementptr float, ptr addrspace(1) %out, i64 4
  store float %corner, ptr addrspace(1) %last
  ret void
}

; A narrow texel is the first channels, and the image operands say how it is extended.
; RUN: kernelscope run %s --compare --cpu gfx1100 --kernel narrow --global 1 --arg 'in=int:iota(2x2)' --arg 'out=int:ones(2x1)' | FileCheck %s --check-prefix=NARROW
; NARROW: out = {-8, -9, 0, 0}, {65528, 65527, 0, 0}{{$}}
define spir_kernel void @narrow(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %in, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1) %out) {
  %texel = call <2 x i16> @__spirv_ImageRead_Rshort2(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %in, <2 x i32> <i32 0, i32 1>)
  %negated = sub <2 x i16> zeroinitializer, %texel
  call void @__spirv_ImageWrite(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1) %out, <2 x i32> <i32 0, i32 0>, <2 x i16> %negated, i32 4096)
  call void @__spirv_ImageWrite(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1) %out, <2 x i32> <i32 1, i32 0>, <2 x i16> %negated, i32 8192)
  ret void
}

; The layers follow the dimensions, in sizes and in coordinates. SPIR-V numbers `float` channels 14, and RGBA 5.
; RUN: kernelscope run %s --compare --cpu gfx900 --kernel layers --global 1 --arg 'image=iota(4x3x2)' --arg 'out=int:zeros(6)' | FileCheck %s --check-prefix=LAYERS
; LAYERS: out = 4, 3, 2, 14, 5, 84{{$}}
define spir_kernel void @layers(target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 0) %image, ptr addrspace(1) %out) {
  %size = call <3 x i32> @__spirv_ImageQuerySizeLod_Rint3(target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 0) %image, i32 0)
  store <3 x i32> %size, ptr addrspace(1) %out, align 4
  %format = call i32 @__spirv_ImageQueryFormat(target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 0) %image)
  %order = call i32 @__spirv_ImageQueryOrder(target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 0) %image)
  %texel = call half @__spirv_ImageRead_Rhalf(target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 0) %image, <3 x i32> <i32 1, i32 2, i32 1>)
  %whole = fptosi half %texel to i32
  %one = insertelement <3 x i32> poison, i32 %format, i32 0
  %two = insertelement <3 x i32> %one, i32 %order, i32 1
  %three = insertelement <3 x i32> %two, i32 %whole, i32 2
  %rest = getelementptr i32, ptr addrspace(1) %out, i64 3
  store <3 x i32> %three, ptr addrspace(1) %rest, align 4
  ret void
}
