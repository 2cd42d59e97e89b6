// RUN: kernelscope compile %s --target amdgpu --cpu gfx942 | FileCheck %s --check-prefix=CODE
// RUN: kernelscope run %s --compare --kernel packed --cpu gfx803 --global 1 --arg halves=1,2,3,4 --arg floats=1,2,3,4 --arg scale=3 | FileCheck %s
// RUN: kernelscope run %s --compare --kernel packed --cpu gfx942 --global 1 --arg halves=1,2,3,4 --arg floats=1,2,3,4 --arg scale=3 | FileCheck %s
// RUN: kernelscope run %s --compare --kernel packed --cpu gfx1100 --global 1 --arg halves=1,2,3,4 --arg floats=1,2,3,4 --arg scale=3 | FileCheck %s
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

// Scalar code is packed too, and one register serves both lanes, whether its number is even or odd.
// RUN: kernelscope run %s --compare --kernel rows --cpu gfx90a --global 1 --arg m=1,2,3,4,5,6,7,8 --arg w=2,3 --arg n=2 | FileCheck %s --check-prefix=ROWS
// RUN: kernelscope run %s --compare --kernel rows --cpu gfx942 --global 1 --arg m=1,2,3,4,5,6,7,8 --arg w=2,3 --arg n=2 | FileCheck %s --check-prefix=ROWS
// CODE-LABEL: rows:
// CODE-DAG: v_pk_fma_f32 {{.*}} op_sel_hi:
// CODE-DAG: v_pk_fma_f32 {{.*}} op_sel:{{.*}} neg_lo:
// ROWS: m = {-26, -28, -30, -32}
kernel void rows(global float4 *m, const global float2 *w, int n) {
    int id = get_local_id(0);
    float4 first = m[id], second = m[id + 1];
    float2 weights = w[id];
    float a = 0, b = 0, c = 0, d = 0;
    for (int i = 0; i < n; i++) {
        a += first.x * weights.x, b += first.y * weights.x, c += first.z * weights.x, d += first.w * weights.x;
        a -= second.x * weights.y, b -= second.y * weights.y, c -= second.z * weights.y, d -= second.w * weights.y;
    }
    m[id] = (float4)(a, b, c, d);
}
