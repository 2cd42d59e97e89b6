// RUN: kernelscope run %s --compare --cpu gfx942 --global 1 --arg in=2,3,5,7 --arg out=zeros | FileCheck %s
// Both products read x, y and z in that order, but pair them differently.

// CHECK: out = {6, 10, 10, 15}
kernel void products(global float4 *out, global const float4 *in) {
    float4 v = in[get_global_id(0)];
    out[get_global_id(0)] = (float4)(v.xx * v.yz, v.xy * v.zz);
}
