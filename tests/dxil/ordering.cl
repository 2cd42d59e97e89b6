// RUN: kernelscope compile %s --target dxil -cl-std=CL2.0 | FileCheck %s

// A volatile load stays in its loop.
// CHECK-LABEL: define void @spin(
// CHECK: while.cond:
// CHECK-NEXT: @dx.op.barrier(i32 80, i32 2)
// CHECK-NEXT: @dx.op.rawBufferLoad
// CHECK: while.cond.1:
// CHECK-NEXT: @dx.op.barrier(i32 80, i32 8)
// CHECK-NEXT: getelementptr
// CHECK-NEXT: load i32, i32 addrspace(3)*
// CHECK: !"far", i32 0, i32 0, i32 1, i32 11, i1 true,
kernel void spin(volatile global int *far, volatile local int *near) {
    while (!*far) {}
    while (!*near) {}
}

// What a release hands to another group must not stay in this group's cache.
// CHECK-LABEL: define void @publish(
// CHECK: !"data", i32 0, i32 0, i32 1, i32 11, i1 true,
kernel void publish(global int *data, global atomic_int *flag) {
    *data = 1;
    atomic_store_explicit(flag, 1, memory_order_release, memory_scope_device);
}

// CHECK-LABEL: define void @within_a_group(
// CHECK: !"data", i32 0, i32 0, i32 1, i32 11, i1 false,
kernel void within_a_group(global int *data, global atomic_int *flag) {
    *data = 1;
    atomic_store_explicit(flag, 1, memory_order_release, memory_scope_work_group);
}
