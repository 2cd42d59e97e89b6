// RUN: kernelscope compile %s --target spirv -O0 | FileCheck %s
// An entry point cannot be called, and a struct that is passed by value is copied before it is written.

// CHECK: OpEntryPoint Kernel %inner "inner"
// CHECK: OpEntryPoint Kernel %outer "outer"
// CHECK: OpDecorate %box FuncParamAttr ByVal
typedef struct { int values[2]; } Box;

// CHECK-LABEL: %inner = OpFunction
// CHECK: %box_copy = OpVariable
kernel void inner(global int *out, Box box) {
    box.values[*out] = 1;
    *out = box.values[0];
}

// CHECK-LABEL: %outer = OpFunction
// CHECK: OpFunctionCall %void %inner_body
kernel void outer(global int *out, Box box) { inner(out, box); }
