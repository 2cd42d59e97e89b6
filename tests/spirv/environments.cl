// RUN: kernelscope compile %s --target spirv | FileCheck %s
// RUN: kernelscope compile %s --target spirv --spirv-version 1.0 | FileCheck %s --check-prefix=OLD
// Every OpenCL 3.0 device has acquire-release (8) and atomics in a work-group (2). An OpenCL 1.2 device takes only
// sequentially consistent barriers (16) and atomics at the device's scope (1).

// CHECK: OpMemoryBarrier %uint_2 %uint_776
// CHECK: OpControlBarrier %uint_2 %uint_2 %uint_264
// CHECK: OpAtomicIAdd %uint %count %uint_2 %uint_0
// OLD: OpMemoryBarrier %uint_2 %uint_784
// OLD: OpControlBarrier %uint_2 %uint_2 %uint_272
// OLD: OpAtomicIAdd %uint %count %uint_1 %uint_0
kernel void order(global int *out, local int *count) {
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    *out = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(count, 5);
}
