// RUN: kernelscope compile %s --target spirv -cl-std=CL2.0 | FileCheck %s --check-prefixes=CHECK,LOWEST
// RUN: kernelscope compile %s --target spirv -cl-std=CL2.0 --spirv-version 1.5 | FileCheck %s --check-prefixes=CHECK,LATER
// RUN: not kernelscope compile %s --target spirv -cl-std=CL2.0 --spirv-version 1.0 2>&1 | FileCheck %s --check-prefix=EARLY

// LOWEST: ; Version: 1.3
// LATER: ; Version: 1.5
// CHECK: OpCapability GroupNonUniformArithmetic
// LOWEST: OpEntryPoint Kernel %sum "sum"{{$}}
// LATER: OpEntryPoint Kernel %sum "sum" %table{{$}}
// LOWEST: OpConvertPtrToU
// LATER: OpPtrEqual
// CHECK: OpGroupNonUniformIAdd %uint %uint_3 Reduce
constant int table[] = {3, 1, 4, 1, 5};

kernel void sum(global int *a, global int *b) {
    int same = a == b;
    // EARLY: versions.cl:[[@LINE+1]]:{{.*}} error: OpGroupNonUniformIAdd needs SPIR-V 1.3, but the version is set to 1.0
    *a = sub_group_non_uniform_reduce_add(table[*b] + same);
}
