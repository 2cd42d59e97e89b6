// RUN: kernelscope compile %s --target hsail | FileCheck %s
// RUN: kernelscope compile %s --target dxil | FileCheck %s --check-prefix=DXIL
// RUN: kernelscope compile %s --target spirv | FileCheck %s --check-prefix=SPIRV
// The host reads as far as the first word says, so a compare-and-swap moves it only if the record fits.

// CHECK: // printf format 1: "%s: %d\n"
// CHECK: [%__printf_buffer]
// CHECK: add_u32 [[END:\$s[0-9]]], [[START:\$s[0-9]]], 16;
// CHECK: atomic_cas_global_rlx_agent_b32 $s{{[0-9]}}, [$d{{[0-9]}}], [[START]], [[END]];

// DXIL: ; u1: RWByteAddressBuffer printf.buffer
// DXIL: ; printf format 1: "%s: %d\n"
// DXIL: @dx.op.atomicCompareExchange.i32(i32 79, %dx.types.Handle %printf.buffer, i32 0,

// SPIRV: OpExtInst %uint %std printf %{{.*}} %{{.*}} %x
kernel void show(int x) { printf("%s: %d\n", "value", x); }
