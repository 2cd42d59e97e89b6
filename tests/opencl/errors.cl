// RUN: not kernelscope compile %s --target ir 2>&1 | FileCheck %s --implicit-check-not=error:
// One run reports each mistake once, and nothing that only follows from one.
struct pair { int first, second; };
#define HALVE(x) ((x) % 2.0f)

// CHECK: errors.cl:[[@LINE+1]]:23: error: pointer arguments to kernel functions must reside in
kernel void test(int *wrong, global float *out, constant int *table) {
    int total = 0;
    // CHECK: errors.cl:[[@LINE+1]]:5: error: use of undeclared identifier 'totl'; did you mean 'total'?
    totl += 1;
    totl += 2;
    // CHECK: errors.cl:[[@LINE+1]]:5: error: unknown type name 'flaot'
    flaot value = 1;
    out[0] = value;
    // CHECK: errors.cl:[[@LINE+1]]:18: error: expected ';' after expression
    total = total
    struct pair p;
    // CHECK: errors.cl:[[@LINE+1]]:7: error: no member named 'secnd' in 'struct pair'; did you mean 'second'?
    p.secnd = 1;
    // CHECK: errors.cl:[[@LINE+2]]:14: error: invalid operands to '%'
    // CHECK: errors.cl:4:23: note: expanded from macro 'HALVE'
    out[1] = HALVE(total);
    // CHECK: error: initializing '__local float *' from incompatible type '__global float *', which changes the address space
    local float *shared = out;
    // CHECK: error: cannot assign to a read-only object of type '__constant int'
    table[0] = 1;
    // CHECK: error: initializing 'int4' from incompatible type 'float4'; use 'convert_int4'
    int4 whole = (float4)(1);
    // CHECK: error: vector component access exceeds type 'float2'
    out[2] = ((float2)(1)).z;
    // CHECK: error: too few elements in vector initialization (expected 4, have 3)
    whole = (int4)(1, 2, 3);
    // CHECK: error: call to 'sqrt(int)' is ambiguous
    out[3] = sqrt(total);
    // CHECK: error: the operands of '__builtin_add_overflow' must have its result's type, 'int'
    __builtin_add_overflow(1L << 40, total, &total);
    // CHECK: error: variable length arrays are not supported in OpenCL
    int list[total];
    for (int i = 0; i < 4; i++) {
        // CHECK: error: 'read_pipe' belongs to pipes, which Kernelscope does not support
        read_pipe(i, &total);
    }
    // CHECK: error: 'break' statement not in loop or switch statement
    break;
}

// CHECK: error: a flexible array member must be the last field
struct list { int count, items[], end; };
