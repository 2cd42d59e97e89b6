// RUN: kernelscope compile %s --target hsail | FileCheck %s

// Both branches fall into their bodies, so the one comparison is negated for both.
// CHECK-LABEL: kernel &__OpenCL_twice_kernel(
// CHECK: cmp_ge_b1_u32 $c0,
// CHECK-NEXT: cbr_b1 $c0, @if.end;
// CHECK-NEXT: st_global_align(4)_u32 1,
// CHECK: barrier;
// CHECK: cbr_b1 $c0, @if.end.1;
// CHECK-NEXT: st_global_align(4)_u32 2,
kernel void twice(global int *p, uint n) {
    if (get_local_id(0) < n) *p = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) < n) *p = 2;
}

// Here a choice reads the comparison too.
// CHECK-LABEL: kernel &__OpenCL_chosen_kernel(
// CHECK: cmp_lt_b1_u32 $c0,
// CHECK: cmov_b32 $s{{[0-9]}}, $c0, 5, 9;
kernel void chosen(global int *p, global int *q, uint n) {
    bool is_inside = get_local_id(0) < n;
    if (is_inside) *p = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    *q = is_inside ? 5 : 9;
}
