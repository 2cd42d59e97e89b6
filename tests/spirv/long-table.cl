// RUN: kernelscope compile %s --target spirv | FileCheck %s
// One instruction cannot list this many elements.

// CHECK: %table = OpVariable %_ptr_UniformConstant__arr__arr_uint_4096_18 UniformConstant
constant int table[70000] = {1, 2, [69999] = 3};

kernel void look_up(global int *p) { *p = table[*p]; }
