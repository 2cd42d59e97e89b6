// RUN: kernelscope run %s --global 1 --compare | FileCheck %s
// RUN: kernelscope compile %s --target amdgpu | FileCheck %s --check-prefix=AMDGPU
// RUN: kernelscope compile %s --target spirv | FileCheck %s --check-prefix=SPIRV
// With no debugger, a work-item goes on after a breakpoint.

// CHECK: p = 7
// AMDGPU: s_trap 3
// SPIRV: OpStore
kernel void k(global int *p) {
    __builtin_debugtrap();
    *p = 7;
}
