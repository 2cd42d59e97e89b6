// RUN: kernelscope compile %s -cl-std=CL2.0 -O0 --target ir | FileCheck %s

// An exchange that succeeds leaves shared memory alone, and a failure still acquires.
// CHECK-LABEL: @push(
// CHECK:       cmpxchg {{.*}} acq_rel
// CHECK-NOT:   store
// CHECK:       br i1
// CHECK:       store
kernel void push(global atomic_int *head, global int *next) {
    atomic_compare_exchange_strong_explicit(head, next, 1, memory_order_release, memory_order_acquire);
}

// CHECK-LABEL: @wider_than_the_barrier(
// CHECK:       fence syncscope("workgroup") release
// CHECK-NEXT:  barrier
// CHECK-NEXT:  fence syncscope("workgroup") acquire
kernel void wider_than_the_barrier(void) {
    sub_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
}

// CHECK-LABEL: @as_wide_as_the_barrier(
// CHECK-NOT:   fence
// CHECK:       ret void
kernel void as_wide_as_the_barrier(void) {
    work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
}
