// RUN: kernelscope run %s -cl-std=CL2.0 --global 1 --arg out=zeros(1) --compare | FileCheck %s
// A literal at program scope can change, so a function cannot go by its initial value.
// CHECK: out = 1

typedef struct { global int *last; } Log;

global Log *const journal = &(Log){0};

kernel void test(global int *out) {
    journal->last = out;
    out[0] = journal->last ? 1 : 2;
}
