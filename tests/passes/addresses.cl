// A local address has 32 bits, so a 64-bit index that is shifted by 32 adds nothing to it.
// RUN: kernelscope run %s --compare --global 1 --arg 'out=zeros(1)' --arg a=2 --arg b=-12884901887 | FileCheck %s
// CHECK: out = 1{{$}}
kernel void shifted_out(global int *out, long a, long b) {
    local int table[8];
    for (int i = 0; i < 8; i++) table[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    *out = table[((a + 1) << 32) + b];
}
