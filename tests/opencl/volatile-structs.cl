// RUN: kernelscope compile %s --target ir --kernel poll | FileCheck %s
// RUN: kernelscope run %s --compare --kernel copy --global 1 --arg 'p={1,2},{3,4}' --arg 'q={5,6,7},{8,9,10}' | FileCheck %s --check-prefix=VALUES
// RUN: kernelscope compile %s --target dxil
// RUN: kernelscope compile %s --target spirv
// RUN: kernelscope compile %s --target hsail
typedef struct { int ready, value; } Slot;
typedef struct { char r, g, b; } Colour;

// CHECK: load volatile i32
// CHECK: br i1
kernel void poll(volatile global Slot *slot, global int *out) {
    Slot seen;
    do seen = *slot; while (!seen.ready);
    *out = seen.value;
}

// VALUES: p = {{[^0-9]*3[^0-9]+4[^0-9]+3[^0-9]+4}}
// VALUES: q = {{[^0-9]*8[^0-9]+9[^0-9]+10[^0-9]+8[^0-9]+9[^0-9]+10}}
kernel void copy(volatile global Slot *p, volatile global Colour *q) {
    p[0] = p[1];
    q[0] = q[1];
}
