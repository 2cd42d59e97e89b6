// RUN: kernelscope compile %s --target ir -O0 | kernelscope run - --global 1 --arg out=int:zeros(3) --arg i=1 | FileCheck %s
// A union's IR type is that of one member. The printed IR keeps what another member has in its padding.
// CHECK: out = 8, 3, 42{{$}}
constant int answer = 42;
constant union { int3 vector; int lanes[4]; } wide[] = {{.lanes = {1, 2, 3, 4}}, {.lanes = {5, 6, 7, 8}}};
constant union { struct { char tag; int value; } padded; char bytes[8]; } mixed = {.bytes = {1, 2, 3, 4}};
constant union { long number; constant int *pointer; } either[] = {{.number = 2}, {.pointer = &answer}};

kernel void k(global int *out, int i) {
    out[0] = wide[i].lanes[3];
    out[1] = mixed.bytes[i + 1];
    out[2] = *either[i].pointer;
}
