// RUN: kernelscope run %s --global 1 --arg p=3299255502473291111,7906963913422813228,0 --arg q=1065353216,16777215,0 -cl-fp32-correctly-rounded-divide-sqrt --compare | FileCheck %s
// AMDGPU scales these operands. Rounded to 53 bits, each quotient is halfway between two results, so it must be
// rounded only once.

// CHECK: , 2096975870372907
// CHECK: , 2113929217
kernel void divide(global ulong *p, global uint *q) {
    p[2] = as_ulong(as_double(p[0]) / as_double(p[1]));
    q[2] = as_uint(as_float(q[0]) / as_float(q[1]));
}
