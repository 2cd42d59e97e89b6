// RUN: kernelscope compile %s --target hsail | FileCheck %s
// Only what may be approximate uses the approximate instructions, and a small power is a product.

// CHECK-LABEL: _rough_kernel
// CHECK: nexp2_f32
kernel void rough(global float *x) { *x = native_exp(*x); }

// CHECK-LABEL: _precise_kernel
// CHECK-NOT: nexp2
// CHECK: ret;
kernel void precise(global float *x) { *x = exp(*x); }

// CHECK-LABEL: _cube_kernel
// CHECK: ld_global
// CHECK-NEXT: mul_f32
// CHECK-NEXT: mul_f32
// CHECK-NEXT: st_global
kernel void cube(global float *x) { *x = pow(*x, 3); }
