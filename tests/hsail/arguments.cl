// RUN: kernelscope compile %s --target hsail | FileCheck %s
// A struct by value is read where it arrives, and one by pointer through the pointer.

typedef struct { uint small; ulong large; } Pair;

// CHECK: module &{{.*}}:1:0:$full:$large:$near;
// CHECK-LABEL: prog kernel &__OpenCL_by_value_kernel(
// CHECK-NEXT: kernarg_u64 %__global_offset_0,
// CHECK: align(8) kernarg_u8 %pair[16],
// CHECK-NEXT: align(16) kernarg_f32 %scale[4],
// CHECK-NEXT: kernarg_u32 %scratch)
// CHECK-NOT: private
// CHECK: ld_kernarg_align(8)_width(all)_u64 $d{{[0-9]}}, [%pair][8];
kernel void by_value(global ulong *out, Pair pair, float3 scale, local int *scratch) { *out = pair.small ^ pair.large; }

// CHECK-LABEL: prog kernel &__OpenCL_by_pointer_kernel(
// CHECK: kernarg_u64 %pair)
// CHECK: ld_global_align(8)_u64 $d{{[0-9]}}, [$d{{[0-9]}}+8];
kernel void by_pointer(global ulong *out, global Pair *pair) { *out = pair->small ^ pair->large; }

// CHECK-LABEL: prog kernel &__OpenCL_three_doubles_kernel(
// CHECK: ld_v2_global_align(8)_f64
// CHECK-NEXT: ld_global_align(8)_f64
kernel void three_doubles(global double *data) { vstore3(vload3(0, data) * 2, 1, data); }
