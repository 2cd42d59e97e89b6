// RUN: kernelscope compile %s --target hsail -cl-std=CL2.0 | FileCheck %s
// A sub-group's barrier can order memory for the whole work-group.

// CHECK: memfence_screl_wg;
// CHECK: wavebarrier;
// CHECK: memfence_scacq_wg;
kernel void wide(global int *p) {
    p[0] = 1;
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_work_group);
    p[1] = p[2];
}
