// RUN: kernelscope run %s --global 1 --arg out=zeros(8) --compare | FileCheck %s
// Three chosen lanes have no fourth, so writing it changes nothing.
// CHECK: out = 1, 2, 8, 4, 1, 2, 5, 4

kernel void test(global int *out) {
    int4 v = (int4)(1, 2, 3, 4);
    v.xyz.hi = (int2)(8, 9);
    vstore4(v, 0, out);
    v.wzy.odd = (int2)(5, 6);
    vstore4(v, 1, out);
}
