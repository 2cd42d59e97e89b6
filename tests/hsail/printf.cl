// RUN: kernelscope compile %s --target hsail | FileCheck %s
// RUN: kernelscope compile %s --target dxil | FileCheck %s --check-prefix=DXIL
// RUN: kernelscope compile %s --target spirv | FileCheck %s --check-prefix=SPIRV
// A record holds the numbers of the two strings and one value: 12 bytes.

// CHECK: // printf format 1: "%s: %d\n"
// CHECK: [%__printf_buffer]
// CHECK: atomic_add_global_rlx_agent_u32 $s{{[0-9]}}, [$d{{[0-9]}}], 16;

// DXIL: ; u1: RWByteAddressBuffer printf.buffer
// DXIL: ; printf format 1: "%s: %d\n"
// DXIL: @dx.op.atomicBinOp.i32(i32 78, %dx.types.Handle %printf.buffer, i32 0, i32 0, i32 undef, i32 undef, i32 16)

// SPIRV: OpExtInst %uint %std printf %{{.*}} %{{.*}} %x
kernel void show(int x) { printf("%s: %d\n", "value", x); }
