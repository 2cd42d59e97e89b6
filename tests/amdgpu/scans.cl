// RUN: kernelscope run %s --compare --global 100 --local 100 --arg 'out=zeros(2400)' --cpu gfx803
// RUN: kernelscope run %s --compare --global 100 --local 100 --arg 'out=zeros(2400)' --cpu gfx942
// RUN: kernelscope run %s --compare --global 50 --local 50 --arg 'out=zeros(2400)' --cpu gfx1010
// RUN: kernelscope run %s --compare --global 100 --local 100 --arg 'out=zeros(2400)' --cpu gfx1100 --wave-size 64
// RUN: kernelscope run %s --compare --global 50 --local 50 --arg 'out=zeros(2400)' --cpu gfx1201
// RUN: kernelscope compile %s --target amdgpu --cpu gfx900 | FileCheck %s
// The last wave is not full, and the last condition leaves gaps among the active lanes.

// CHECK: v_mov_b32_dpp {{.*}} row_shr:1 row_mask:0xf bank_mask:0xf bound_ctrl:1
// CHECK: s_nop 1
// CHECK-NEXT: v_mov_b32_dpp {{.*}} row_shr:2
// CHECK: row_bcast:15 row_mask:0xa
// CHECK: row_bcast:31 row_mask:0xc
#define FOLDS(OPERATION, value)                           \
    *out++ = sub_group_reduce_##OPERATION(value);         \
    *out++ = sub_group_scan_inclusive_##OPERATION(value); \
    *out++ = sub_group_scan_exclusive_##OPERATION(value)

kernel void scans(global long *out) {
    int id = get_global_id(0);
    int noise = id * 0x9e3779b9 >> 7;
    out += 24 * id;
    FOLDS(add, (uint)noise);
    FOLDS(min, noise);
    FOLDS(max, (long)noise * 0x123456789);
    FOLDS(add, (float)(noise & 255));
    FOLDS(add, (double)noise);
    FOLDS(min, (uchar)noise);
    FOLDS(max, (short)noise);
    if (id < 37) *out++ = sub_group_non_uniform_reduce_xor(noise);
    if (noise & 1) *out++ = sub_group_non_uniform_scan_exclusive_mul((uint)noise);
}
