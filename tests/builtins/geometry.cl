// RUN: kernelscope run %s --global 1 --arg out=zeros(8) --arg in=3,4 | FileCheck %s
// Lengths neither overflow nor vanish on the way.
// CHECK: out = 5, 5, 5, 1, 0, 0, 0, 12

kernel void test(global float *out, global const float *in) {
    float2 p = vload2(0, in);
    out[0] = length(p);
    out[1] = length(p * 0x1p100f) * 0x1p-100f;
    out[2] = length(p * 0x1p-100f) * 0x1p100f;
    vstore2(normalize((float2)(INFINITY, p.y)), 0, out + 3);
    vstore3(cross((float3)(p.x, 0, 0), (float3)(0, p.y, 0)), 0, out + 5);
}
