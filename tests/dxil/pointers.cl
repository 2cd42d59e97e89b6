// RUN: kernelscope compile %s --target dxil | FileCheck %s
// Each kernel is a module of its own.

// A handle cannot go through a select, so the access branches.
// CHECK-LABEL: define void @either_buffer()
// CHECK: br i1
// CHECK: @dx.op.rawBufferStore.i32(i32 140, %dx.types.Handle %a,
// CHECK: @dx.op.rawBufferStore.i32(i32 140, %dx.types.Handle %b,
kernel void either_buffer(global int *a, global int *b, int first) { *(first ? a : b) = 1; }

// A pointer that walks one buffer is only an offset.
// CHECK-LABEL: define void @walk()
// CHECK-NOT: .tag
// CHECK: %at.offset = phi i32
// CHECK-NOT: .tag
// CHECK: ret void
kernel void walk(global int *list) {
    for (global int *at = list; *at; at++) *at = 0;
}

// Arrays that a pointer chooses between become one, and it keeps the type of its accesses.
// CHECK: = external addrspace(3) global [24 x float]
// CHECK-LABEL: define void @either_array()
// CHECK-NOT: br i1
// CHECK: ret void
kernel void either_array(global float *out, int first) {
    local float small[8], large[16];
    local float *chosen = first ? small : large;
    chosen[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    *out = small[1] + large[2];
}

// Another thread may be writing the other bytes of the word.
// CHECK-LABEL: define void @one_byte()
// CHECK: @dx.op.atomicBinOp.i32(i32 78, %dx.types.Handle %bytes, i32 1, i32 4, i32 undef, i32 undef, i32 -65281)
// CHECK: @dx.op.atomicBinOp.i32(i32 78, %dx.types.Handle %bytes, i32 2, i32 4, i32 undef, i32 undef, i32 1792)
kernel void one_byte(global char *bytes) { bytes[5] = 7; }
