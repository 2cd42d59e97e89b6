// RUN: kernelscope compile %s --target hsail | FileCheck %s
// Operations on one type share their local memory.

// CHECK: group_f32 &__group_scratch_float[256]
// CHECK-NOT: group_f32 &
// CHECK: st_group
// CHECK: barrier;
kernel void test(global float *x) {
    x[get_global_id(0)] = work_group_reduce_add(x[get_global_id(0)]) + work_group_broadcast(x[0], 1);
}
