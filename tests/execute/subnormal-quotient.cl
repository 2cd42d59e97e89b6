// RUN: kernelscope run %s --global 1 --arg p=3299255502473291111,7906963913422813228,0 --compare | FileCheck %s
// Rounded to 53 bits, this quotient is halfway between two subnormals. It must be rounded only once.

// CHECK: , 2096975870372907
kernel void divide(global ulong *p) {
    p[2] = as_ulong(as_double(p[0]) / as_double(p[1]));
}
