// RUN: kernelscope compile %s --target amdgpu --cpu gfx600 | FileCheck %s --check-prefixes=CHECK,GFX6
// RUN: kernelscope compile %s --target amdgpu --cpu gfx803 | FileCheck %s --check-prefixes=CHECK,GFX8
// RUN: kernelscope compile %s --target amdgpu --cpu gfx900 | FileCheck %s --check-prefixes=CHECK,GFX9
// RUN: kernelscope compile %s --target amdgpu --cpu gfx1200 | FileCheck %s --check-prefixes=CHECK,GFX12

// CHECK-LABEL: small_index:
// GFX6: buffer_store_dword {{.*}} addr64 offset:12
// GFX8: flat_store_dword v[{{[0-9:]+}}], v{{[0-9]+$}}
// GFX9: global_store_dword v{{[0-9]+}}, v{{[0-9]+}}, s[{{[0-9:]+}}] offset:12
// GFX12: global_store_b32 v{{[0-9]+}}, v{{[0-9]+}}, s[{{[0-9:]+}}] offset:12
kernel void small_index(global int *out) {
    out[get_global_id(0) + 3] = 7;
}

// An index of unknown size needs all 64 bits.
// CHECK-LABEL: any_index:
// GFX9: v_mad_i64_i32 [[ADDRESS:v\[[0-9:]+\]]], {{.*}}, 4, s[
// GFX9: global_store_dword [[ADDRESS]], v{{[0-9]+}}, off
kernel void any_index(global int *out, global const int *where) {
    out[where[get_local_id(0)]] = 7;
}

// CHECK-LABEL: neighbours:
// GFX6: s_mov_b32 m0, -1
// GFX9-NOT: m0
// GFX9: ds_read2_b32 {{.*}} offset0:1 offset1:5
// GFX12: ds_load_2addr_b32 {{.*}} offset0:1 offset1:5
kernel void neighbours(global int *out, local int *shared) {
    int i = get_local_id(0);
    out[i] = shared[i + 1] + shared[i + 5];
}

// CHECK-LABEL: uniform_table:
// GFX9-COUNT-2: s_load_dwordx4
// GFX9-NOT: global_load
kernel void uniform_table(global int *out, constant int *table) {
    out[get_local_id(0)] = table[0] * table[1] + table[2] * table[3];
}

// CHECK-LABEL: small_array:
// CHECK: ScratchSize: 0
kernel void small_array(global int *out) {
    int counts[4] = {0};
    for (int i = 0; i < out[0]; i++) counts[out[i + get_local_id(0)] & 3]++;
    out[get_local_id(0)] = counts[out[1] & 3];
}

// CHECK-LABEL: large_array:
// GFX9: buffer_store_dword {{.*}}, s[0:3], 0
// GFX12: scratch_store_b32
// CHECK: ScratchSize: 400
kernel void large_array(global int *out) {
    int values[100];
    for (int i = 0; i < out[0]; i++) values[i] = out[i];
    out[0] = values[out[get_local_id(0)]];
}
