// RUN: kernelscope compile %s --target amdgpu --cpu gfx906 --max-vgprs 24 | FileCheck %s
// No register is free at the latch, so what both the loop and its exit need must take only one.

// CHECK: .vgpr_count: 24
kernel void k(global uint *out, global uint *in) {
    uint id = get_global_id(0);
    short a = in[id * 9u], b = in[id];
    uint c = in[id * 256], d = in[id * 7];
    int e = in[id * 21u];
    uint f = in[id % 256];
    int g = in[id * 40u];
    uchar h = in[id + 41u];
    uint i = in[id + 42u];
    ushort j = in[id + 43u];
    int l = in[id + 44u];
    char m = in[id + 256];
    global uint *own = out + id;
    uint4 v;
    int turn = 0;
    do v = vload4(0, own + (turn & (char)id & ~id));
    while (++turn < own[4]);
    vstore4(v, 0, own);
    ulong digest = (((ulong)a + b + c + d + e) * 31 + f + g + h) * 31 + i + j + l + m;
    out[id + 192] = digest >> 32;
}
