// RUN: kernelscope compile %s --target amdgpu --cpu gfx900 -fno-unroll-loops | FileCheck %s
// RUN: kernelscope run %s --compare --cpu gfx900 --kernel search --global 6 --arg out=zeros --arg keys=4,8,15,16,23,42 | FileCheck %s --check-prefix=FOUND
// RUN: kernelscope run %s --compare --cpu gfx1100 --kernel search --global 6 --arg out=zeros --arg keys=4,8,15,16,23,42 | FileCheck %s --check-prefix=FOUND

// A branch on an argument stays a branch of the wave.
// CHECK-LABEL: uniform:
// CHECK-NOT: exec
// CHECK: s_cbranch_scc
// CHECK-NOT: exec
// CHECK: s_endpgm
kernel void uniform(global int *out, int flag) {
    if (flag) out[get_local_id(0)] = 1;
}

// The else side takes the lanes that were saved, less those of the condition.
// CHECK-LABEL: both_sides:
// CHECK: s_and_saveexec_b64 [[ALL:s\[[0-9:]+\]]], [[TAKEN:.*]]
// CHECK: s_andn2_b64 exec, [[ALL]], [[TAKEN]]
// CHECK: s_mov_b64 exec, [[ALL]]
// CHECK: s_endpgm
kernel void both_sides(global int *out, local int *shared) {
    int i = get_local_id(0);
    if (i & 1) out[i] = 1; else shared[i] = 2;
    out[i + 64] = 3;
}

// Nothing follows the condition, so no mask is saved.
// CHECK-LABEL: guarded:
// CHECK-NOT: saveexec
// CHECK: s_and_b64 exec, exec,
// CHECK: s_endpgm
kernel void guarded(global int *out, int n) {
    int i = get_global_id(0);
    if (i < n) out[i] = i;
}

// The counter is scalar in the loop, but each lane leaves with its own.
// CHECK-LABEL: search:
// CHECK: s_add_i32
// CHECK: s_cbranch_execnz
// FOUND: out = 0, 2, 4, 5, 5, -1
kernel void search(global int *restrict out, global const int *keys) {
    int wanted = get_global_id(0) * 9, found = -1;
    for (int at = 0; at < 6; at++) {
        if (keys[at] >= wanted) { found = at; break; }
    }
    out[get_global_id(0)] = found;
}
