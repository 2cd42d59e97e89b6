// RUN: kernelscope compile %s --target spirv | FileCheck %s
// A kernel that only keeps its floats as halves runs on every device.

// CHECK-NOT: OpCapability Float16{{$}}
// CHECK: OpCapability Float16Buffer
// CHECK-NOT: OpCapability Float16{{$}}
// CHECK-LABEL: %halves = OpFunction
// CHECK: OpExtInst %float %std vload_half %ulong_0 %h
// CHECK: OpExtInst %void %std vstore_half %{{.*}} %ulong_0 %h
// CHECK: OpExtInst %v4float %std vload_halfn %ulong_0 %{{.*}} 4
// CHECK: OpExtInst %void %std vstore_halfn
kernel void halves(global half *h) {
    vstore_half(3 * vload_half(0, h), 0, h);
    vstore_half4(3 * vload_half4(1, h), 1, h);
}

// CHECK-LABEL: %vectors = OpFunction
// CHECK-NOT: OpBitcast
// CHECK: OpExtInst %v4float %std vloadn %ulong_0 %loose 4
// CHECK-NEXT: OpLoad %v4float %aligned Aligned 16
// CHECK: OpExtInst %void %std vstoren %{{.*}} %ulong_0 %loose
kernel void vectors(global float *loose, global float4 *aligned) { vstore4(vload4(0, loose) + *aligned, 0, loose); }

// CHECK-LABEL: %array = OpFunction
// CHECK: [[ID:%.*]] = OpCompositeExtract %ulong
// CHECK-NEXT: OpInBoundsAccessChain %_ptr_Workgroup_uint %array_tile [[ID]]
kernel void array(global int *out) {
    local int tile[64];
    tile[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    *out = tile[1];
}
