// RUN: not kernelscope compile %s --target spirv 2>&1 | FileCheck %s

#define FOUR(x) x, x, x, x
// CHECK: limits.cl:[[@LINE+1]]:{{[0-9]+}}: error: SPIR-V allows at most 255 arguments in a call, and this needs 257
kernel void many(int x) { printf("%d", FOUR(FOUR(FOUR(FOUR(x))))); }
