// RUN: kernelscope compile %s --target spirv -cl-std=CL2.0 | FileCheck %s --check-prefixes=CHECK,LOOSE --implicit-check-not=NonUniform
// RUN: kernelscope compile %s --target spirv -cl-std=CL2.0 -cl-fp32-correctly-rounded-divide-sqrt | FileCheck %s --check-prefix=EXACT
// What OpenCL C promises, and SPIR-V's plain instructions do not.

// CHECK-DAG: BuiltIn EnqueuedWorkgroupSize
// CHECK-DAG: BuiltIn WorkgroupSize
// CHECK-DAG: BuiltIn NumEnqueuedSubgroups
kernel void sizes(global uint *p) {
    p[0] = get_enqueued_local_size(0);
    p[1] = get_local_size(0);
    p[2] = get_enqueued_num_sub_groups();
}

// The last group may be smaller than the required size.
// CHECK-LABEL: %last_group = OpFunction
// CHECK: OpLoad %v3ulong %WorkgroupSize
kernel __attribute__((reqd_work_group_size(8, 1, 1))) void last_group(global uint *p) { *p = get_local_size(0); }

// CHECK-LABEL: %whole_sub_group = OpFunction
// CHECK: OpGroupFMax %float %uint_3 InclusiveScan
// CHECK: OpGroupBroadcast %uint %uint_3
// CHECK: OpGroupAny %bool %uint_3
kernel void whole_sub_group(global float *x, global int *n) {
    *x = sub_group_scan_inclusive_max(*x);
    *n = sub_group_any(sub_group_broadcast(n[0], n[1]));
}

// CHECK-LABEL: %quotients = OpFunction
// CHECK: OpIEqual %bool %a %uint_2147483648
// CHECK: [[SAFE:%.*]] = OpSelect %uint %{{.*}} %uint_1 %b
// CHECK: OpSDiv %uint %a [[SAFE]]
// CHECK: OpSRem %uint %a %uint_7
kernel void quotients(global int *p, int a, int b) {
    p[0] = a / b;
    p[1] = a % 7;
}

// LOOSE: OpFDiv %float
// LOOSE: OpExtInst %float %std sqrt
// EXACT: OpFDiv %double
// EXACT: OpExtInst %double %std sqrt
kernel void rounded(global float *p) { *p = sqrt(p[0] / p[1]); }
