// RUN: kernelscope compile %s --target spirv -cl-std=CL2.0 | FileCheck %s

// Acquire-release on local, global and image memory is 0xb08.
// CHECK: OpImageWrite
// CHECK-NEXT: OpMemoryBarrier %uint_4 %uint_2824
kernel void reread(read_write image1d_t image) {
    write_imagef(image, 0, 1.0f);
    atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
    write_imagef(image, 1, read_imagef(image, 0));
}
