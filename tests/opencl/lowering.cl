// RUN: kernelscope compile %s --target ir -O0 | FileCheck %s
// What the optimiser and the back ends are told.

// CHECK: @test.tile = internal addrspace(3) global [8 x float]
// CHECK-LABEL: @test(
// CHECK-SAME: noalias
kernel __attribute__((reqd_work_group_size(8, 1, 1))) void test(global float *restrict data, int n) {
    local float tile[8];
    // CHECK-NOT: alloca
    // CHECK: %next = add nsw i32 %n, 1
    int next = n + 1;
    // CHECK: getelementptr inbounds float
    // CHECK: call float @llvm.fmuladd.f32
    tile[next] = data[0] * data[1] + data[2];
    {
#pragma OPENCL FP_CONTRACT OFF
        // CHECK: fmul float
        // CHECK: fadd float
        data[0] = data[1] * data[2] + tile[0];
    }
    // CHECK: fdiv float {{.*}} !fpmath
    data[1] /= data[2];
    // CHECK: call i32 asm "v_add_u32 $0, $1, $0", "=v,s,0"(i32 %n, i32 %next)
    asm("v_add_u32 %0, %[step], %0" : "+v"(next) : [step] "s"(n));
}
