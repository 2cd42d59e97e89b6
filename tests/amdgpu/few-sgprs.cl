// RUN: kernelscope run %s --compare --max-sgprs 24 --global 1 --arg in=1,2,3,4,5,6,7,8 --arg out=zeros | FileCheck %s
// A uniform load is cut into pieces that fit between the SGPRs that are kept for scratch memory and the stack.

__attribute__((noinline)) long twice(long x) {
    return 2 * x;
}

// CHECK: out = {16, 7, 6, 5, 4, 3, 2, 1}
kernel void reverse(global long8 *out, constant long8 *in) {
    long8 v = *in;
    v.s7 = twice(v.s7);
    *out = v.s76543210;
}
