// RUN: kernelscope compile %s --target dxil | FileCheck %s
// RUN: kernelscope compile %s --target dxil -cl-denorms-are-zero | FileCheck %s --check-prefix=FLUSHED

// Direct3D's `fptrunc` rounds toward zero, so what it is given is already a half.
// CHECK-LABEL: define void @narrow(
// CHECK: [[RAISED:%.*]] = fadd float %{{.*}}, [[ROUNDER:%.*]]
// CHECK: fsub float [[RAISED]], [[ROUNDER]]
// CHECK: fptrunc float
kernel void narrow(global float *in, global half *out) { vstore_half(*in, 0, out); }

// CHECK-LABEL: define void @upward(
// CHECK: [[CEILING:%.*]] = call float @dx.op.unary.f32(i32 28, float [[X:%.*]])
// CHECK: [[LOST:%.*]] = fcmp olt float [[CEILING]], [[X]]
// CHECK: select i1 [[LOST]], float 1.000000e+00, float [[CEILING]]
// FLUSHED: ; RoundPi
// FLUSHED-NEXT: ; RawBufferStore
kernel void upward(global float *p) { *p = ceil(*p); }
