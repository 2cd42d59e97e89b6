// RUN: kernelscope compile %s --target dxil | FileCheck %s
// RUN: kernelscope compile %s --target dxil -cl-fp32-correctly-rounded-divide-sqrt | FileCheck %s --check-prefix=EXACT
// RUN: kernelscope compile %s --target dxil -cl-fast-relaxed-math | FileCheck %s --check-prefix=FAST

// FAST-NOT: dx.precise
// `Sqrt` takes a subnormal for zero, so a tiny operand is scaled by 2^32, and its root back.
// CHECK: select i1 [[TINY:%.*]], float 0x41F0000000000000, float 1.000000e+00
// CHECK: [[ROOT:%.*]] = call float @dx.op.unary.f32(i32 24, float %{{.*}}), !dx.precise !0
// CHECK-NEXT: [[BACK:%.*]] = select i1 [[TINY]],
// CHECK-NEXT: fmul float [[ROOT]], [[BACK]]
// CHECK: !0 = !{i32 1}
// EXACT: ; Sqrt
// EXACT: fcmp
// EXACT: ; RawBufferStore
// EXACT: define void @inverse_root(
kernel void root(global float *p) { *p = sqrt(*p); }

// CHECK: ; Rsqrt
// CHECK: ; FMad
// CHECK: select
// FAST: ; Rsqrt
// FAST-NEXT: ; RawBufferStore
kernel void inverse_root(global float *p) { *p = rsqrt(*p); }

// CHECK: ; Saturate
// CHECK-NEXT: ; RawBufferStore
kernel void unit(global float *p) { *p = clamp(*p, 0.0f, 1.0f); }

// Direct3D's logarithm is too coarse near 1 for `half_log2`.
// CHECK-LABEL: define void @logarithm(
// CHECK-NOT: ; Log
// CHECK: ret void
kernel void logarithm(global float *p) { *p = half_log2(*p); }
