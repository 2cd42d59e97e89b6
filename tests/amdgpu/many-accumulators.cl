// RUN: kernelscope compile %s --target amdgpu --cpu gfx1100 -DCOUNT=200 -DGROUP=64 | FileCheck %s
// RUN: kernelscope compile %s --target amdgpu --cpu gfx900 -DCOUNT=52 -DGROUP=1024 | FileCheck %s
// RUN: kernelscope run %s --compare --global 4 --local 4 --arg rounds=3 --max-vgprs 40 -DCOUNT=50 -DGROUP=4
// A value that goes round a loop and is also read after it needs one register, not two.

// CHECK-NOT: {{scratch|buffer}}_{{load|store}}
// CHECK: .vgpr_spill_count: 0
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void sums(global uint *data, int rounds) {
    uint sums[COUNT] = {0};
    for (int round = 0; round < rounds; round++) {
        uint term = data[get_local_id(0) * COUNT + round];
#pragma unroll
        for (int i = 0; i < COUNT; i++) sums[i] += term ^ i;
    }
#pragma unroll
    for (int i = 0; i < COUNT; i++) data[get_local_id(0) * COUNT + i] = sums[i];
}
