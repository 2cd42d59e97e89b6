// RUN: kernelscope compile %s --target dxil --kernel one_local 2>&1 | FileCheck %s --check-prefix=ONE
// RUN: kernelscope compile %s --target dxil --kernel one_local --local-bytes 64 2>&1 | FileCheck %s --check-prefix=SMALL
// RUN: kernelscope compile %s --target dxil --kernel two_locals 2>&1 | FileCheck %s --check-prefix=TWO
// RUN: not kernelscope compile %s --target dxil --kernel overlap 2>&1 | FileCheck %s --check-prefix=OVERLAP
// RUN: not kernelscope compile %s --target dxil --kernel as_numbers 2>&1 | FileCheck %s --check-prefix=NUMBERS
// RUN: kernelscope compile %s --target dxil --kernel from_table 2>&1 | FileCheck %s --check-prefix=TABLE
// RUN: kernelscope compile %s --target dxil --kernel distances -Werror
// RUN: kernelscope compile %s --target dxil --kernel apart -Werror
// What only a launch knows.

// ONE-NOT: warning
// ONE: getelementptr [8192 x i32], {{.*}} i32 5000
// SMALL: warning: this access is to element 5000 of a DXIL array of 16
kernel void one_local(local int *tile, global int *p) {
    tile[5000] = p[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    p[0] = tile[p[1]];
}

// TWO: warning: each of the 2 local arguments of 'two_locals' has room for 16384 bytes in DXIL
kernel void two_locals(local int *a, local int *b, global int *p) { p[0] = a[p[0]] + b[p[1]]; }

// OVERLAP: unknowable.cl:[[@LINE+1]]:{{.*}} error: DXIL cannot tell whether two arguments are the same buffer
kernel void overlap(global int *to, global int *from) { *to = from + 4 > to; }

kernel void apart(global int *restrict to, global int *from, int n) {
    for (global int *end = from + n; from != end; from++) *to += from != to;
}

// NUMBERS: unknowable.cl:[[@LINE+1]]:{{.*}} error: DXIL cannot tell
kernel void as_numbers(global int *to, global int *from, ulong bytes) { *to = (ulong)from + bytes > (ulong)to; }

kernel void from_table(global int *to, global int *from, int i) {
    global int *table[3] = {to, from, from + 8};
    // TABLE: unknowable.cl:[[@LINE+1]]:{{.*}} warning: DXIL cannot tell
    *to = table[i] == to;
}

kernel void distances(global int *a, global int *b) {
    global int *in_a = a, *in_b = b;
    while (*in_a) in_a++;
    while (*in_b) in_b++;
    *a = in_a - a < in_b - b + 1 && ((ulong)in_a & 15) == ((ulong)in_b & 15);
}
