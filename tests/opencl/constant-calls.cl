// RUN: kernelscope run %s --compare --global 1 --arg out=zeros(9) | FileCheck %s
// CHECK: out = 28, 60, 12, 2, 30, 0, 4, 2, 1{{$}}
enum { LEADING = __builtin_clz(8), LONG_LEADING = __builtin_clzl(8) };
constant float magnitude = __builtin_fabsf(-2.0f);
constant int table[] = {10, 20, 30};
constant int *constant ends[] = {table + 1, 0};
constant int *constant last = ends[0] + 1;
constant int *constant none = ends[1];

#define min(a, b) 99

kernel void k(global int *out) {
    int sized[__builtin_ctz(8)];
    out[0] = LEADING;
    out[1] = LONG_LEADING;
    out[2] = sizeof sized;
    out[3] = magnitude;
    out[4] = *last;
    out[5] = none != 0;
    out[6] = sizeof (int2){1, 2}.x;
    out[7] = (min)(2, 3);
    // Its values are all known, but one has an effect.
    int known[] = {1, 2, 3, 4, 5, 6, 7, 8, (int2)(out[8]++, 9).y};
}
