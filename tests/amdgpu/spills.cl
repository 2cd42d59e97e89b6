// RUN: kernelscope compile %s --target amdgpu --cpu gfx900 | FileCheck %s --check-prefix=FREE
// RUN: kernelscope compile %s --target amdgpu --cpu gfx900 --max-vgprs 12 --max-sgprs 28 | FileCheck %s --check-prefix=TIGHT
// RUN: kernelscope run %s --compare --cpu gfx900 --max-vgprs 12 --max-sgprs 28 --global 2 --arg data=1,2 --arg rounds=2 --arg a=1 --arg b=2 | FileCheck %s
// RUN: kernelscope run %s --compare --cpu gfx1100 --max-vgprs 12 --max-sgprs 28 --global 2 --arg data=1,2 --arg rounds=2 --arg a=1 --arg b=2 | FileCheck %s
// RUN: not kernelscope compile %s --target amdgpu --max-vgprs 2 2>&1 | FileCheck %s --check-prefix=ERROR

// FREE-NOT: v_writelane
// FREE: ScratchSize: 0
// TIGHT: v_writelane_b32
// TIGHT: buffer_store_dword {{.*}} ; spill
// TIGHT: buffer_load_dword {{.*}} ; reload
// TIGHT: NumVgprs: {{1[0-2]$}}
// ERROR: error: code needs at least 8 VGPRs
// CHECK: data = 168, 184
kernel void crowded(global int *data, int rounds, int16 a, int16 b) {
    int16 state = data[get_global_id(0)] + (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    for (int round = 0; round < rounds; round++) state = state.s123456789abcdef0 * a + (b & 1) + round * b;
    int8 eight = state.lo + state.hi;
    int4 four = eight.lo + eight.hi;
    data[get_global_id(0)] = four.x + four.y + four.z + four.w;
}
