// RUN: kernelscope run %s --target amdgpu -cl-fast-relaxed-math --global 1 --arg in=2 --arg out=zeros | FileCheck %s
// Relaxed maths loosens only single precision.

// CHECK: out = 0.707106781186547
kernel void root(global double *out, global const double *in) {
    out[0] = rsqrt(in[0]);
}
