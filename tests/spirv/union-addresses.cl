// RUN: kernelscope compile %s --target spirv | FileCheck %s
// A union's type is that of one member, and another may put an address in its padding or over its numbers.

constant int numbers[2] = {5, 6};

// CHECK: OpTypeStruct %_arr_uchar_8 %_ptr_UniformConstant_uchar %_arr_uchar_16
// CHECK: [[SECOND:%[0-9]+]] = OpSpecConstantOp %_ptr_UniformConstant_uchar PtrAccessChain {{%[0-9]+}} %ulong_4
// CHECK: OpSpecConstantComposite {{.*}} [[SECOND]]
// CHECK: %in_padding = OpVariable
constant union {
    struct { char tag; int4 lanes; } wide;
    struct { long count; constant int *first; } list;
} in_padding = {.list = {1, numbers + 1}};

// CHECK: OpSpecConstantComposite
// CHECK: %over_number = OpVariable
constant union { double number; constant int *first; } over_number = {.first = numbers};
