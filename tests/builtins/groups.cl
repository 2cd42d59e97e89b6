// RUN: kernelscope run %s --global 4 --local 4 --arg out=zeros(16) --arg in=3,-1,4,1,5,9,2,6 | FileCheck %s
// CHECK: out = 0, 3, 2, 6, -1, -1, -1, -1, 4, 4, 4, 4, 2, 5, 4, 3

kernel void test(global int *out, global const int *in) {
    local int even[4];
    int id = get_local_id(0);
    out[id] = work_group_scan_exclusive_add(in[id]);
    out[4 + id] = work_group_reduce_max((uint)in[id]);
    out[8 + id] = sub_group_broadcast(in[id], 2);
    event_t done = async_work_group_strided_copy(even, in, 4, 2, 0);
    wait_group_events(1, &done);
    out[12 + id] = even[3 - id];
}
