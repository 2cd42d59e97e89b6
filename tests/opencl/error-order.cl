// RUN: not kernelscope compile %s --target ir 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
// The parser reads a whole function before it is checked. Its errors still take their turn among the checker's.
kernel void test(global int *out) {
    // CHECK: [[@LINE+1]]:14: error: use of undeclared identifier 'first'
    out[0] = first;
    // CHECK: [[@LINE+1]]:23: error: expected expression
    int kept = 1, b = ;
    // What stands before a syntax error is checked, and hides it.
    // CHECK: [[@LINE+1]]:21: error: use of undeclared identifier 'second'
    out[1] = kept + second + ;
    // A call that is cut short does not lack arguments too.
    // CHECK: [[@LINE+1]]:23: error: expected ')'
    out[2] = min(kept 1);
    // CHECK: [[@LINE+1]]:16: error: expected expression
    if (kept + ) {
        // CHECK: [[@LINE+1]]:20: warning: division by zero
        out[3] = 1 / 0;
    }
    // CHECK: [[@LINE+1]]:24: error: expected identifier
    int full[1] = {1, .= 2};
    // CHECK: [[@LINE+1]]:20: warning: unknown attribute 'once' ignored
    __attribute__((once)) int plain;
    // A name whose declaration was wrong causes no further errors.
    // CHECK: [[@LINE+1]]:5: error: unknown type name 'count'
    count float4 = 0;
    float4 later = 0;
    later = 1;
}
