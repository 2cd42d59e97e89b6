// RUN: kernelscope run %s --global 1 --arg out=zeros(5) --arg x=3 --compare | FileCheck %s
// The program's overloads beside the builtins of the same name.
// CHECK: out = 4, 5, 9, 3, 1

#define OVERLOAD __attribute__((overloadable))

OVERLOAD float2 exp(float2 z);
OVERLOAD float2 pow(float2 z, float power) { return z + power; }
OVERLOAD int max(int a, int b);

kernel void test(global int *out, int x) {
    // It is defined only later.
    out[0] = exp((float2)x).y;
    // Converting to a float is nearer than filling a vector.
    out[1] = pow((float2)x, 2).x;
    out[2] = rint(pow((float2)x, (float2)2).x);
    // It is never defined.
    out[3] = max(x, 2);
    // Unlike OpenCL's abs, this keeps the sign of the type.
    out[4] = __builtin_elementwise_abs(-x) - 10 < 0;
}

OVERLOAD float2 exp(float2 z) { return z + 1; }
