// RUN: kernelscope compile %s --target dxil --local-size 32,2,1 | FileCheck %s
// Buffers are at their argument's number, values follow the launch's eight words, and indices need no `i64`.

// CHECK: ; saxpy: cs_6_2, numthreads(32, 2, 1)
// CHECK-DAG: ; byte 32: a
// CHECK-DAG: ; u0: RWByteAddressBuffer y
// CHECK-DAG: ; u1: RWByteAddressBuffer x
// CHECK: define void @saxpy()
// CHECK-NOT: i64
// CHECK: @dx.op.rawBufferLoad.f32(i32 139, %dx.types.Handle %x, i32 [[BYTE:%[0-9]+]], i32 undef, i8 15, i32 4)
// CHECK-NOT: i64
// CHECK: @dx.op.rawBufferStore.f32(i32 140, %dx.types.Handle %y, i32 [[BYTE]], i32 undef,
// CHECK: !{i32 0, i64 16, i32 4, !{{[0-9]+}}}
kernel void saxpy(global float4 *y, global const float4 *x, float a) {
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}
