// RUN: kernelscope run %s --target amdgpu --global 8 --local 8 --arg 'p=iota(8)' | FileCheck %s
// RUN: kernelscope run %s --target amdgpu --global 8 --local 8 --arg 'p=iota(8)' --cpu gfx1100 | FileCheck %s
// RUN: not kernelscope compile %s --target amdgpu --cpu gfx1100 -DPATTERN=0x138 2>&1 | FileCheck %s --check-prefix=RDNA
// Each quad is reversed, and then moves up by two lanes. The first two get nothing, and keep the -1.

// CHECK: p = -1, -1, 3, 2, 1, 0, 7, 6
// RDNA: error: gfx1100 has no DPP pattern 0x138
#ifndef PATTERN
#define PATTERN 0x112
#endif

kernel void moves(global int *p) {
    int reversed = __builtin_amdgcn_mov_dpp(p[get_global_id(0)], 0x1b, 0xf, 0xf, true);
    p[get_global_id(0)] = __builtin_amdgcn_update_dpp(-1, reversed, PATTERN, 0xf, 0xf, false);
}
