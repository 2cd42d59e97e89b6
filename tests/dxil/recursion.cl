// RUN: not kernelscope compile %s --target dxil 2>&1 | FileCheck %s
// RUN: kernelscope compile %s --target hsail | FileCheck %s --check-prefix=HSAIL

// HSAIL: call &fibonacci
int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

// CHECK: recursion.cl:[[@LINE+1]]:{{.*}} error: 'fibonacci' is recursive, and DXIL has no call stack
kernel void run(global int *n) { *n = fibonacci(*n); }
