// RUN: kernelscope run %s --compare --cpu gfx900 --max-vgprs 10 --global 1 --arg in=4,4,9 --arg out=zeros | FileCheck %s
// RUN: kernelscope run %s --compare --cpu gfx1100 --max-vgprs 10 --global 1 --arg in=4,4,9 --arg out=zeros | FileCheck %s
// The address of a far spill changes SCC, so it must not come between the halves of a 64-bit comparison.

__attribute__((noinline)) int mix_all(global int *in, int seed) {
    int big[1100];
    big[in[0]] = seed;
    int a = seed, b = seed + 1, c = seed * 3, d = seed * 5, e = seed * 7, f = seed * 9, g = seed * 11, h = seed * 13;
    for (ulong i = get_group_id(0); i < get_num_groups(0) + 3UL; i++) {
        a += b, b ^= c, c += d, d ^= e, e += f, f ^= g, g += h, h ^= a;
    }
    return a + b + c + d + e + f + g + h + big[in[1]];
}

// CHECK: out = 2754
kernel void far_spills(global int *out, global int *in) {
    out[0] = mix_all(in, in[2]);
}
