// RUN: kernelscope run %s --global 1 --arg 'in={7, {1, 2}}, {{3, 4}, 0}' --arg 'out=zeros(4)' | FileCheck %s
// RUN: not kernelscope run %s --global 1 --arg 'in={7, 1}' 2>&1 | FileCheck %s --check-prefix=BARE
// CHECK: out = 7, 2, 4, 0
// BARE: needs braces of its own
typedef struct { int2 at; int ends[2]; } Segment;

kernel void test(global int *out, global const Segment *in) {
    vstore4((int4)(in[0].at.y, in[0].ends[1], in[1].at.y, in[1].ends[1]), 0, out);
}
