// RUN: kernelscope compile %s --target spirv | FileCheck %s
// Arithmetic on `half` stays as it is, but nothing asks a runtime's library for it.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// CHECK: OpFAdd %v2half
// CHECK-COUNT-2: OpExtInst %float %std fabs
// CHECK-NOT: OpFConvert %v2
kernel void widen(global float2 *out, global half2 *in) { *out = convert_float2(fabs(in[0] + in[1])); }
