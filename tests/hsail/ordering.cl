// RUN: kernelscope compile %s --target hsail -cl-std=CL2.0 | FileCheck %s

// A finalizer may merge, hoist or reorder plain accesses, but not these.
// CHECK-LABEL: kernel &__OpenCL_spin_kernel(
// CHECK: atomic_ld_global_scacq_agent_b32
// CHECK: atomicnoret_st_group_screl_wg_b32 [$s{{[0-9]}}], 0F3f800000;
// CHECK: st_global_align(4)_u32 2,
kernel void spin(volatile global int *flag, volatile local float *done, global int *plain) {
    while (!*flag) {}
    *done = 1;
    *plain = 2;
}

// CHECK-LABEL: kernel &__OpenCL_reread_kernel(
// CHECK: stimage
// CHECK-NEXT: imagefence;
// CHECK: ldimage
// CHECK: stimage
// CHECK-NEXT: imagefence;
// CHECK: barrier;
// CHECK-NEXT: imagefence;
kernel void reread(read_write image1d_t image) {
    write_imagef(image, 0, 1.0f);
    atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
    write_imagef(image, 1, read_imagef(image, 0));
    barrier(CLK_IMAGE_MEM_FENCE);
}

// CHECK-LABEL: kernel &__OpenCL_without_atomics_kernel(
// CHECK: memfence_scar_agent;
// CHECK-NEXT: ld_global_u8
// CHECK-NEXT: memfence_scar_agent;
// CHECK: memfence_scar_wg;
// CHECK-NEXT: st_v2_group_align(8)_u32
// CHECK-NEXT: memfence_scar_wg;
// CHECK-NEXT: st_v2_group_align(8)_u32
// CHECK-NEXT: memfence_scar_wg;
kernel void without_atomics(volatile global uchar *flag, volatile local int2 *pair) {
    while (!*flag) {}
    *pair = 1;
    *pair = 2;
}

// CHECK-LABEL: kernel &__OpenCL_consistent_kernel(
// CHECK: memfence_screl_agent;
// CHECK-NEXT: atomic_ld_global_scacq_agent_b32
// CHECK-NEXT: atomicnoret_st_global_screl_agent_b32
// CHECK-NEXT: memfence_scacq_agent;
// CHECK-NEXT: atomicnoret_st_global_screl_agent_b32
// CHECK-NEXT: ret;
kernel void consistent(global atomic_int *from, global atomic_int *to) {
    atomic_store(to, atomic_load(from));
    atomic_store_explicit(from, 0, memory_order_release);
}
