// RUN: kernelscope compile %s --target amdgpu --cpu gfx942 | FileCheck %s --check-prefix=CODE
// RUN: kernelscope run %s --compare --cpu gfx803 --global 1 --arg halves=1,2,3,4 --arg floats=1,2,3,4 --arg scale=3 | FileCheck %s
// RUN: kernelscope run %s --compare --cpu gfx942 --global 1 --arg halves=1,2,3,4 --arg floats=1,2,3,4 --arg scale=3 | FileCheck %s
// RUN: kernelscope run %s --compare --cpu gfx1100 --global 1 --arg halves=1,2,3,4 --arg floats=1,2,3,4 --arg scale=3 | FileCheck %s
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// CODE-DAG: v_pk_fma_f16
// CODE-DAG: v_pk_mul_f32
// CODE-DAG: v_pk_add_f32 {{.*}} neg_lo:[0,1] neg_hi:[0,1]
// CHECK: halves = {2, 5, 10, 17}
// CHECK: floats = {-1, 3, 7, 11}
kernel void packed(global half4 *halves, global float4 *floats, float scale) {
    int i = get_global_id(0);
    halves[i] = fma(halves[i], halves[i], (half4)(1));
    float4 scaled = floats[i] * scale;
    floats[i] = scaled - floats[i].wzyx;
}
