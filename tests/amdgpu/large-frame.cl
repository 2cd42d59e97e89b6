// RUN: kernelscope compile %s --target amdgpu | FileCheck %s
// RUN: not kernelscope compile %s --target amdgpu --max-vgprs 8 2>&1 | FileCheck %s --check-prefix=SPILLS
// The array alone fills the hardware's scratch memory, so a spill has no room.

// CHECK: .private_segment_fixed_size: 131056
// SPILLS: error: a work-item cannot have more than 131056 bytes of private memory and spills
kernel void k(global int *p, global int4 *q) {
    int array[131056 / 4], id = get_global_id(0);
    int4 a = q[id], b = q[id + 64], c = q[id + 128];
    for (int i = 0; i < p[0]; i++) array[p[i]] = i;
    q[id] = (a * array[p[1]] ^ b) * c;
}
