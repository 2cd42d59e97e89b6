// RUN: kernelscope compile %s --target amdgpu --cpu gfx900 2>&1 | FileCheck %s
// The attributes that limit a kernel's waves and registers.

#define BUSY                                                  \
    float sums[48] = {0};                                     \
    for (int k = 0; k < n; k++)                               \
        _Pragma("unroll") for (int i = 0; i < 48; i++)        \
            sums[i] += p[k + get_local_id(0)] * (i + 2);      \
    _Pragma("unroll") for (int i = 0; i < 48; i++) p[get_local_id(0) + 64 * i] = sums[i];

// CHECK-NOT: warning
// CHECK-LABEL: unlimited:
// CHECK: ; ScratchSize: 0
// CHECK: ; Occupancy: 4
kernel void unlimited(global float *p, int n) { BUSY }

// CHECK-LABEL: at_least_eight:
// CHECK: ; NumVgprs: 32
// CHECK: ; Occupancy: 8
kernel __attribute__((amdgpu_waves_per_eu(8))) void at_least_eight(global float *p, int n) { BUSY }

// CHECK-LABEL: few_registers:
// CHECK: ; NumVgprs: 20
kernel __attribute__((amdgpu_num_vgpr(20))) void few_registers(global float *p, int n) { BUSY }

// It declares registers that it does not use, so that a third wave does not fit.
// CHECK-LABEL: at_most_two:
// CHECK: ; Occupancy: 2
kernel __attribute__((amdgpu_waves_per_eu(1, 2))) void at_most_two(global float *p) { *p = 0; }
