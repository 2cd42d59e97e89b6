// RUN: kernelscope compile %s --target ir 2>&1 | FileCheck %s --implicit-check-not=warning:

// CHECK: warning: expected 'ON', 'OFF' or 'DEFAULT' after 'FP_CONTRACT'
#pragma OPENCL FP_CONTRACT off

kernel void test(global float4 *v, uchar c, long n) {
    printf("%d %c %hhx %lu %zu %g %s %p 100%% %5.2v4hlf", c, c, c, n, sizeof n, v->x, "text", v, *v);
    // CHECK: warning: '%d' does not print 'ulong'; use '%lu'
    printf("%d", get_global_id(0));
    // CHECK: warning: '%5d' does not print 'float'; use '%f'
    printf("%5d", v->x);
    // CHECK: warning: '%v4f' does not print 'float4'; use '%v4hlf'
    printf("%v4f", *v);
    // CHECK: warning: '%s' does not print '__global float4 *'; use '%p'
    printf("%s", v);
    // CHECK: warning: '%*' is no conversion of OpenCL C
    printf("%*d", 4, c);
    // CHECK: warning: the constant is too large for 'float'
    printf("%f", 1e39f);
}
