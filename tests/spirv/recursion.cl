// RUN: not kernelscope compile %s --target spirv 2>&1 | FileCheck %s

// CHECK: recursion.cl:[[@LINE+1]]:{{.*}} error: 'paths' is recursive
int paths(int x, int y) { return x && y ? paths(x - 1, y) + paths(x, y - 1) : 1; }

kernel void grid(global int *n) { *n = paths(n[0], n[1]); }
