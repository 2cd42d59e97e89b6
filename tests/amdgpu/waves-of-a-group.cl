// RUN: kernelscope compile %s --target amdgpu --cpu gfx900 2>&1 | FileCheck %s
// Sixteen waves share four SIMDs. With more than 64 VGPRs for each, the group could never start.

// CHECK-DAG: warning: 'amdgpu-waves-per-eu' allows a SIMD no more waves than 1, but one work-group needs 4
// CHECK-DAG: ; Occupancy: 4
kernel __attribute__((reqd_work_group_size(1024, 1, 1), amdgpu_waves_per_eu(1, 1))) void large(global int *p) { *p = 0; }
