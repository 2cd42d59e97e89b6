// RUN: kernelscope compile %s --target dxil | FileCheck %s
// A subtraction need not change the sign of a NaN, so it negates only for further arithmetic.

// CHECK-LABEL: define void @stored(
// CHECK-NOT: fsub
// CHECK: xor i32 {{.*}}, -2147483648
// CHECK: xor i16 {{.*}}, -32768
// CHECK: xor i32 {{.*}}, -2147483648
kernel void stored(global float *floats, global half *halves, global double *doubles) {
    *floats = -*floats;
    *halves = -*halves;
    *doubles = -*doubles;
}

// CHECK-LABEL: define void @converted(
// CHECK: fsub float -0.000000e+00,
kernel void converted(global int *out, float x) { *out = -x; }
