// RUN: kernelscope compile %s --target spirv | FileCheck %s
// A choice of a lane may leave the branch that guards it, and in SPIR-V a missing lane makes all behaviour undefined.

// CHECK: [[FOUR:%[0-9]+]] = OpBitwiseAnd %uint %i %uint_3
// CHECK-NEXT: OpVectorExtractDynamic %float %v [[FOUR]]
// CHECK: [[THREE:%[0-9]+]] = OpExtInst %uint %std u_min %j %uint_2
// CHECK-NEXT: OpVectorExtractDynamic %float %w [[THREE]]
// CHECK: [[KNOWN:%[0-9]+]] = OpShiftRightLogical %uint %i %uint_30
// CHECK-NEXT: OpVectorExtractDynamic %float %v [[KNOWN]]
kernel void guarded(global float *out, float4 v, float3 w, uint i, uint j) {
    out[0] = i < 4 ? v[i] : 0;
    out[1] = j < 3 ? w[j] : 0;
    out[2] = v[i >> 30];
}
