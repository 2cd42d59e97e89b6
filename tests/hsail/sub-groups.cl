// RUN: kernelscope compile %s --target hsail -cl-std=CL2.0 | FileCheck %s
// RUN: kernelscope compile %s --target dxil -cl-std=CL2.0 | FileCheck %s --check-prefix=DXIL
// A fold that the target lacks reads each active lane in a loop.

// CHECK: laneid_u32
// CHECK: activelanemask_v4_b64_b1
// CHECK: @fold.item:
// CHECK: activelanepermute_b32
// CHECK: cbr_b1 $c{{[0-9]}}, @fold.item;

// DXIL: @dx.op.waveActiveOp.i32(i32 119, i32 %{{.*}}, i8 0, i8 0)
// DXIL: fold.item:
// DXIL: ; WaveReadLaneAt
// DXIL: ; IMin
kernel void fold(global int *data) {
    global int *own = data + get_sub_group_local_id();
    *own = sub_group_scan_inclusive_min(sub_group_reduce_add(*own) - *own);
}
