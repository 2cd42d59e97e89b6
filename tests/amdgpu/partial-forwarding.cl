// RUN: kernelscope compile %s --target amdgpu --cpu gfx1100 --wave-size 64 | FileCheck %s
// RUN: kernelscope run %s --cpu gfx1100 --wave-size 64 --compare --global 64
// Seven vector instructions after `before` was written, reading it beside `after` is still a hazard.

// CHECK: s_and_saveexec_b64
// CHECK: s_waitcnt_depctr 0xfff
// CHECK-NEXT: v_mul_f32_e32 v{{[0-9]+}}, v{{[0-9]+}}, v{{[0-9]+}}
kernel void far_apart(global float *values, global float2 *out) {
    float x = values[get_local_id(0)], before = x * 2.5f;
    if (before > 1.0f) {
        float after = trunc(x) * 6.5f;
        float chain = rint(ceil(after) * 5.5f) * 8.5f;
        out[get_local_id(0)] = (float2)(before * after, chain);
    }
    values[get_local_id(0)] = before;
}
