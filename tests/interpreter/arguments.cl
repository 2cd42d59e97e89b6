typedef struct { char tag; float2 position; } Point;

// RUN: kernelscope run %s --kernel move --global 2 --arg 'points={tag=1, position={1,2}}, {2, {3,4}}' --arg 'by={position={0.5,-1}}' | FileCheck %s --check-prefix=MOVE
// MOVE: points = {1, 1.5, 1}, {2, 3.5, 3}
kernel void move(global Point *points, Point by) { points[get_global_id(0)].position += by.position; }

// With no arguments given, the buffers that need to grow until they are enough.
// RUN: kernelscope run %s --kernel strided --global 2 | FileCheck %s --check-prefix=GROWN
// GROWN: out = 0, 6{{$}}
kernel void strided(global int *out, const global int *in, int n) { out[get_global_id(0)] = in[3 * get_global_id(0)] * n; }

// RUN: kernelscope run %s --kernel bytes --global 1 --arg 'raw=float:1,-2' | FileCheck %s --check-prefix=TYPED
// TYPED: raw = -1, -2
kernel void bytes(global void *raw) { ((global uchar *)raw)[3] ^= 0x80; }

// RUN: not kernelscope run %s --kernel strided --arg n=1.5 2>&1 | FileCheck %s --check-prefix=FRACTION
// FRACTION: error: in the argument 'n': '1.5' is not a whole number of 32 bits
// RUN: not kernelscope run %s --kernel strided --arg m=1 2>&1 | FileCheck %s --check-prefix=NAME
// NAME: error: 'strided' has no parameter 'm'; it has out, in, n
// RUN: not kernelscope run %s --kernel strided --global 10 --local 4 2>&1 | FileCheck %s --check-prefix=SIZE
// SIZE: error: the local size [4, 1, 1] must divide the global size [10, 1, 1]

// RUN: kernelscope run %s -O0 --kernel tiny --global 1 --arg 'box={7}' --arg out=0 | FileCheck %s --check-prefix=TINY
// TINY: out = 7
typedef struct { char only; } Box;
kernel void tiny(global int *out, Box box) { *out = box.only; }
