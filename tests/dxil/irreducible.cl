// RUN: kernelscope compile %s --target dxil | FileCheck %s
// A loop with two entries gets one header. Ways in and ways round reach it through separate blocks.

// CHECK: {{^}}dispatch:
// CHECK-NEXT: phi i32 [ 0, %{{[^ ]+}} ], [ 0, %{{[^ ]+}} ], [ 1, %{{[^ ]+}} ], [ 1, %{{[^ ]+}} ]
kernel void tangled(global int *out, int skip) {
    int x = 1, y = 1, n = 0;
    if (skip) goto test;
step:;
    int sum = x + y;
    x = y;
    y = sum;
test:
    if (++n < 7) goto step;
    *out = y;
}
