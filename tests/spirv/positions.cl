// RUN: kernelscope compile %s --target spirv | FileCheck %s
// Each coordinate is read once, and an index is not cut to 32 bits to be extended again.

// CHECK: OpLoad %v3ulong %LocalInvocationId
// CHECK-NEXT: [[ITEM:%.*]] = OpCompositeExtract %ulong
// CHECK-NEXT: OpLoad %v3ulong %WorkgroupId
// CHECK-NEXT: [[GROUP:%.*]] = OpCompositeExtract %ulong
// CHECK-NOT: {{OpLoad|OpCompositeExtract}}
// CHECK: OpISub %uint %{{.*}} %uint_1
// CHECK-NOT: {{OpLoad|OpCompositeExtract}}
// CHECK: %items [[ITEM]]
// CHECK-NOT: {{OpLoad|OpCompositeExtract}}
// CHECK: %groups [[GROUP]]
kernel void mark(global uint *items, global uint *groups) {
    uint item = get_local_id(0), before = item - 1;
    if (item > 3) items[item] = before;
    groups[get_group_id(0)] = 0;
}
