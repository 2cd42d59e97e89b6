// Buffers behind pointers in a struct, a table and an integer, on the interpreter and the simulator alike.

typedef struct { int count; global float *data; } View;

// RUN: kernelscope run %s -cl-std=CL2.0 --kernel scale --global 3 --compare | FileCheck %s --check-prefix=USUAL
// USUAL: view.data = 1, 2, 3{{$}}
// RUN: kernelscope run %s -cl-std=CL2.0 --kernel scale --global 2 --compare --arg 'view={data=&[0.5, 4], count=3}' \
// RUN:   | FileCheck %s --check-prefix=STATED
// STATED: view.data = 3.5, 7{{$}}
// RUN: not kernelscope run %s -cl-std=CL2.0 --kernel scale --global 3 --arg 'view={1, &zeros(2)}' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SHORT
// SHORT: out of bounds: {{.*}} of 'view.data', which has 8 bytes
// RUN: not kernelscope run %s -cl-std=CL2.0 --kernel scale --arg 'view={&zeros, 0}' 2>&1 | FileCheck %s --check-prefix=NARROW
// NARROW: only a pointer or a 64-bit integer can take '&'
kernel void scale(View view) { view.data[get_global_id(0)] += view.count; }

// The machines' addresses differ, and the table still compares equal after the kernel has moved its pointers.
// RUN: kernelscope run %s -cl-std=CL2.0 --kernel rotate --global 1 --compare --arg 'rows=&[1,2],&iota(3)' \
// RUN:   | FileCheck %s --check-prefix=TABLE
// TABLE: rows = 0x200000004, 0x100000000
// TABLE-NEXT: rows[0] = 1, 2
// TABLE-NEXT: rows[1] = 0, 1, 9
kernel void rotate(global int *global *rows) {
  global int *first = rows[0];
  rows[1][2] = 9;
  rows[0] = rows[1] + 1;
  rows[1] = first;
}

// RUN: kernelscope run %s -cl-std=CL2.0 --kernel by_address --global 2 --compare --arg 'address=&short:[5,6]' \
// RUN:   | FileCheck %s --check-prefix=INTEGER
// INTEGER: address = -5, -6
kernel void by_address(ulong address) { ((global short *)address)[get_global_id(0)] *= -1; }

typedef struct Node { global struct Node *next; long value; } Node;

// RUN: kernelscope run %s -cl-std=CL2.0 --kernel sum --global 1 --compare --arg 'node={&{&{0, 4}, 2}, 1}' \
// RUN:   | FileCheck %s --check-prefix=LIST
// LIST: total = 7
kernel void sum(global Node *node, global long *total) {
  long sum = 0;
  for (; node; node = node->next) sum += node->value;
  *total = sum;
}
