// RUN: kernelscope compile %s --target amdgpu --cpu gfx900 | FileCheck %s --check-prefix=CODE
// RUN: kernelscope run %s --compare --cpu gfx600 --global 5 --arg out=zeros | FileCheck %s
// RUN: kernelscope run %s --compare --cpu gfx900 --global 5 --arg out=zeros | FileCheck %s
// RUN: kernelscope run %s --compare --cpu gfx900 --max-vgprs 16 --max-sgprs 32 --global 5 --arg out=zeros | FileCheck %s
// RUN: kernelscope run %s --compare --cpu gfx1200 --global 5 --arg out=zeros | FileCheck %s

// CODE: s_swappc_b64 s[30:31]
// CODE: s_setpc_b64 s[30:31]
// CODE: .amdhsa_uses_dynamic_stack 1
// CHECK: out = 17, 18, 20, 22, 25
__attribute__((noinline)) int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

// The arguments, and the result, take more registers than a call has.
__attribute__((noinline)) long16 add(long16 left, long16 right) {
    return left + right;
}

kernel void calls(global int *out) {
    int i = get_global_id(0);
    long16 sum = add((long16)(i), (long16)(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16));
    out[i] = fibonacci(i + 1) + sum.sf;
}
