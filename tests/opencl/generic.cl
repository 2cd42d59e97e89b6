// RUN: kernelscope run %s -cl-std=CL2.0 --global 1 --arg out=zeros(4) | FileCheck %s
// RUN: not kernelscope compile %s -cl-std=CL1.2 --target ir 2>&1 | FileCheck %s --check-prefix=OLD
// CHECK: out = 5, 6, 1, 0
// OLD: error: a static or program scope variable must reside in constant address space

global int counter = 5;

int next(int *pointer) { return (*pointer)++; }
int is_global(int *pointer) { return to_global(pointer) != NULL; }

kernel void test(global int *out) {
    int own = 6;
    out[0] = next(&counter);
    out[1] = next(&own);
    out[2] = is_global(out);
    out[3] = is_global(&own);
}
