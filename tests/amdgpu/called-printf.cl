// RUN: kernelscope run %s --compare --cpu gfx900 --global 1 --arg in=3 | FileCheck %s
// RUN: kernelscope run %s --compare --cpu gfx1200 --global 1 --arg in=3 | FileCheck %s
// Nothing but printf needs the hidden arguments here.

__attribute__((noinline)) void say(int number) { printf("number %d\n", number); }

// CHECK: number 3
kernel void ask(global int *in) { say(*in); }
