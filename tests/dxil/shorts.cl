// RUN: kernelscope compile %s --target dxil | FileCheck %s

// The bindings are listed by register, whichever is used first.
// CHECK: u0: RWByteAddressBuffer out
// CHECK-NEXT: u1: RWByteAddressBuffer in
// CHECK: @dx.op.rawBufferLoad.i16({{.*}}, i8 3, i32 2)
// CHECK-NOT: rawBufferLoad
// CHECK: @dx.op.rawBufferStore.i16({{.*}}, i8 3, i32 2)
kernel void swap(global ushort *out, global ushort *in) {
    ushort first = in[1], second = in[2];
    out[1] = second;
    out[2] = first;
}
