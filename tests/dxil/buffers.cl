// RUN: kernelscope compile %s --target dxil | FileCheck %s

// Neighbours are read together, and no further than they are used.
// CHECK-LABEL: define void @neighbours(
// CHECK: @dx.op.rawBufferLoad.f32(i32 139, %dx.types.Handle %scalars, i32 4, i32 undef, i8 7,
// CHECK: @dx.op.rawBufferLoad.f32(i32 139, %dx.types.Handle %vector, i32 0, i32 undef, i8 3,
kernel void neighbours(global float *scalars, global float4 *vector) {
    *scalars = scalars[1] + scalars[2] + scalars[3] + vector->y;
}

// CHECK-LABEL: define void @clear(
// CHECK: @dx.op.atomicBinOp.i32(i32 78, %dx.types.Handle %bytes, i32 1, i32 0, i32 undef, i32 undef, i32 -65281)
// CHECK-NEXT: ret void
kernel void clear(global char *bytes) { bytes[1] = 0; }

// Each shader lists its own formats.
// CHECK: ; printf format 1: "one"
// CHECK-NOT: printf format
// CHECK: ; second: cs_6_2
// CHECK-NOT: printf format 1
// CHECK: ; printf format 2: "two"
kernel void first(void) { printf("one"); }
kernel void second(void) { printf("two"); }
