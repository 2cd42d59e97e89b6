// RUN: kernelscope run %s --global 4096 --local 256 --target amdgpu --arg failures=0 | FileCheck %s
// Each record takes 1,028 bytes, so 1,020 fit in the megabyte. The count of bytes must not pass the buffer's end.

#define FOUR(x) x x x x
// CHECK: failures = 3076
kernel void flood(global int *failures) {
    if (printf("%.0s", FOUR(FOUR(FOUR(FOUR("abc")))) FOUR(FOUR(FOUR("abc"))) FOUR(FOUR("abc")) FOUR("abc")) < 0)
        atomic_inc(failures);
}
