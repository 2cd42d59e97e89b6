// RUN: kernelscope compile %s --target ir | FileCheck %s

// The sum stays in a register, and the product is computed once.
// CHECK-LABEL: @accumulate(
// CHECK: fmul float %a, %b
// CHECK: load float
// CHECK: phi float
// CHECK: load float
// CHECK-NOT: load
// CHECK: store float
// CHECK-NEXT: add nuw nsw i32
kernel void accumulate(global float *sum, global float *x, float a, float b, int n) {
  for (int i = 0; i < n; i++) {
    float scale = a * b;
    *sum += x[i] * scale;
  }
}

// Unrolling frees the array.
// CHECK-LABEL: @unrolled(
// CHECK-NOT: {{alloca|br }}
// CHECK: store i32 14
kernel void unrolled(global int *out) {
  int squares[4], sum = 0;
  for (int i = 0; i < 4; i++) squares[i] = i * i;
  for (int i = 8; i > 0; i >>= 1) sum += squares[3 - (31 - clz(i))];
  *out = sum;
}

// CHECK-LABEL: @not_on_request(
// CHECK: phi i32
kernel void not_on_request(global int *out) {
#pragma unroll 1
  for (int i = 0; i < 2; i++) out[i] = i;
}

// CHECK-LABEL: @idle(
// CHECK-NOT: br
// CHECK: ret void
kernel void idle(int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum += i;
}

// RUN: kernelscope run %s --kernel two_entries --global 2 --arg out=0,1 | FileCheck %s --check-prefix=ENTRIES
// ENTRIES: out = 303, 334
kernel void two_entries(global int *out) {
  int x = out[get_global_id(0)], first = x;
  for (int i = 0; i < 3; i++) {
    int again = 1;
    if (first) goto second;
  top:
    x += 100;
  second:
    x += first ? 5 + again : 1;
    if (first && again--) goto top;
  }
  out[get_global_id(0)] = x;
}
