// RUN: kernelscope compile %s --target hsail | FileCheck %s --implicit-check-not=_v3_
// CHECK: ld_v2_global
// CHECK: st_v2_global
kernel void copy(global int3 *p) { p[1] = p[0]; }
