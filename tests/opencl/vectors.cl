// RUN: kernelscope run %s --global 1 --arg out=int:zeros(24) | FileCheck %s
// RUN: kernelscope run %s -O0 --global 1 --arg out=int:zeros(24) | FileCheck %s
// CHECK: out = 4, 2, 3, 1, 0, -1, -1, 0, 9, 2, 3, 9, 2, 4, 6, 8, 0, 3, 0, 12, -1, -1, 0, 0

kernel void test(global int *out) {
    global int4 *vectors = (global int4 *)out;
    int4 v = (int4)(1, (int2)(2, 3), 4);
    v.xw = v.wx;
    vectors[0] = v;
    vectors[1] = v > 1 && v < 4;
    vectors[2] = vectors[1] ? v : 9;
    vectors[3] = (int8)(1, 0, 2, 0, 3, 0, 4, 0).even << 33;
    vectors[4].odd = (int3)(v.yz, 12).s12;
    vectors[5].lo = (int2)true;
}
