// A kernel that is called runs in its caller's work-group, whatever size it requires for itself.
// RUN: kernelscope run %s --compare --kernel outer --global 4 --local 4 --arg 'out=zeros(4)' | FileCheck %s
// RUN: kernelscope run %s --compare -O0 --kernel outer --global 4 --local 4 --arg 'out=zeros(4)' | FileCheck %s
// RUN: kernelscope compile %s --target ir | FileCheck %s --check-prefix=BOTH
// BOTH-LABEL: @outer(
// BOTH: @cl.get_local_size
// CHECK: out = 4, 4, 4, 4{{$}}
__attribute__((noinline, reqd_work_group_size(2, 1, 1))) kernel void inner(global int *out) {
    out[get_local_id(0)] = get_local_size(0);
}

kernel void outer(global int *out) { inner(out); }
