; RUN: not kernelscope compile %s --target ir 2>&1 | FileCheck %s
define spir_kernel void @k(ptr addrspace(1) %image) {
  ; CHECK: [[@LINE+1]]:3: error: no builtin of this name takes these types
  %texel = call <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_i(ptr addrspace(1) %image, half 1.0, <2 x half> zeroinitializer)
  ret void
}
