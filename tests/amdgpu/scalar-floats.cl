// RUN: kernelscope compile %s --target amdgpu --cpu gfx1200 | FileCheck %s --check-prefix=CODE
// RUN: kernelscope run %s --compare --cpu gfx1200 --global 1 --arg 'out=zeros(6)' --arg a=2.5 --arg 'b=-1.25' --arg n=3 | FileCheck %s

// CODE-DAG: s_cvt_f32_i32
// CODE-DAG: s_fmac_f32
// CODE-DAG: s_floor_f32
// CODE-DAG: s_cmp_{{.*}}_f32
// CODE-NOT: v_readfirstlane
// CHECK: out = 6.125, -0.625, -2, 7, 2.5, 20
kernel void uniform(global float *out, float a, float b, int n) {
    out[0] = fma(a, -b, n);
    out[1] = fma(a, b, a);
    out[2] = fmin(floor(b), ceil(a)) + (rint(a) - trunc(a));
    out[3] = (uint)(a * n) + (int)(b + 1);
    out[4] = fabs(b) < a ? a : b;
    while (a < 16)
        a += a;
    out[5] = a;
}
