// A pointer into local memory has 32 bits on AMDGPU, so it must not be what carries a union's other members.
typedef union {
    local int *pointer;
    ulong number;
} Either;

// RUN: kernelscope run %s --compare --kernel members --global 1 --arg 'out=zeros(1)' --arg a=0x123456789 | FileCheck %s
// RUN: kernelscope run %s --compare --kernel copy --global 1 --arg 'out=zeros(1)' --arg in=0x123456789 | FileCheck %s
// CHECK: out = 4886718345{{$}}
kernel void members(global ulong *out, ulong a) {
    local int cell;
    Either either;
    either.number = a;
    *out = either.number;
    either.pointer = &cell;
    *either.pointer = 1;
}

kernel void copy(global ulong *out, global ulong *in) {
    Either either = *(global Either *)in;
    *(global Either *)out = either;
}

// RUN: kernelscope run %s --compare --kernel passed --global 1 --arg 'out=zeros(1)' --arg a=0x123456789 | FileCheck %s
__attribute__((noinline)) Either wrap(ulong a) { return (Either){.number = a}; }
__attribute__((noinline)) ulong unwrap(Either either) { return either.number; }

kernel void passed(global ulong *out, ulong a) { *out = unwrap(a & 1 ? wrap(a) : wrap(0)); }
