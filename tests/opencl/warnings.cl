// RUN: kernelscope compile %s --target ir 2>&1 | FileCheck %s
// RUN: not kernelscope compile %s --target ir -Werror -Wno-ignored-pragmas 2>&1 | FileCheck %s --check-prefix=STRICT
// RUN: kernelscope compile %s --target ir -Werror -w 2>&1 | FileCheck %s --check-prefix=QUIET
// STRICT-NOT: no_such_extension
// STRICT: error: using the result of an assignment
// QUIET-NOT: warning

// CHECK: warning: OpenCL extension 'no_such_extension' is unknown
#pragma OPENCL EXTENSION no_such_extension : enable

int test(int x) {
    // CHECK: warning: using the result of an assignment as a condition
    if (x = 1)
        // CHECK: warning: division by zero is undefined
        return x / 0;
    // CHECK: warning: implicit conversion to 'char' changes the value 300
    char narrow = 300;
    // CHECK: warning: non-void function 'test' does not return a value in all control paths
}
