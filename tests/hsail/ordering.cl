// RUN: kernelscope compile %s --target hsail -cl-std=CL2.0 | FileCheck %s

// A finalizer may merge or hoist a plain load, but not an atomic one.
// CHECK-LABEL: kernel &__OpenCL_spin_kernel(
// CHECK: atomic_ld_global_rlx_agent_b32
// CHECK: atomicnoret_st_group_rlx_wg_b32 [$s{{[0-9]}}], 0F3f800000;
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
