// RUN: kernelscope run %s -cl-std=CL2.0 --compare --cpu gfx900 --kernel sub_groups --global 5 | FileCheck %s --check-prefix=SUB
// RUN: kernelscope run %s -cl-std=CL2.0 --compare --cpu gfx1100 --kernel sub_groups --global 5 | FileCheck %s --check-prefix=SUB
// RUN: kernelscope run %s -cl-std=CL2.0 --compare --cpu gfx1200 --wave-size 64 --kernel sub_groups --global 5 | FileCheck %s --check-prefix=SUB
// SUB: sums = 15, 15, 15, 15, 15{{$}}
// SUB: before = 0, 1, 3, 6, 10{{$}}
// SUB: highest = 0, 1, 2, 2, 2{{$}}
// SUB: third = 30, 30, 30, 30, 30{{$}}
// SUB: votes = 1, 1, 1, 1, 1{{$}}
kernel void sub_groups(global int *sums, global int *before, global float *highest, global long *third, global int *votes) {
    int i = get_sub_group_local_id();
    sums[i] = sub_group_reduce_add(i + 1);
    before[i] = sub_group_scan_exclusive_add(i + 1);
    highest[i] = sub_group_scan_inclusive_max((float)(i % 3));
    third[i] = sub_group_broadcast(10L * i, 3);
    votes[i] = !!sub_group_any(i == 4) + 2 * !!sub_group_all(i < 4);
}

// The group spans several waves.
// RUN: kernelscope run %s -cl-std=CL2.0 --compare --cpu gfx900 --kernel work_group --global 200 --local 200 --arg 'out=zeros(3)' | FileCheck %s --check-prefix=WHOLE
// RUN: kernelscope run %s -cl-std=CL2.0 --compare --cpu gfx1100 --kernel work_group --global 200 --local 200 --arg 'out=zeros(3)' | FileCheck %s --check-prefix=WHOLE
// WHOLE: out = 19900, 11325, 70{{$}}
kernel void work_group(global int *out) {
    int i = get_local_id(0);
    int3 results = (int3)(work_group_reduce_add(i), work_group_scan_inclusive_add(i), work_group_broadcast(i, 70));
    if (i == 150)
        vstore3(results, 0, out);
}

// A work-group takes a narrow integer as an `int`, and a sub-group as it is.
// RUN: kernelscope run %s --compare --kernel narrow --global 2 --local 2 --arg in=200,100 --arg 'out=zeros(3)' | FileCheck %s --check-prefix=NARROW
// NARROW: out = 300, 44, 0{{$}}
kernel void narrow(global uchar *in, global int *out) {
    uchar own = in[get_local_id(0)];
    int3 all = (int3)(work_group_reduce_add(own), sub_group_reduce_add(own), sub_group_non_uniform_reduce_logical_or(own / 256.0f));
    if (get_local_id(0) == 0) vstore3(all, 0, out);
}

// Masks and counts reach the largest sub-group's size, in a smaller one too.
// RUN: kernelscope run %s --compare --cpu gfx900 --kernel last --global 66 --local 66 --arg 'out=zeros(3)' | FileCheck %s --check-prefix=LAST
// LAST: out = 64, 63, 62{{$}}
kernel void last(global uint *out) {
    if (get_local_id(0) == 65) {
        out[0] = sub_group_ballot_bit_count((uint4)(-1));
        out[1] = sub_group_ballot_find_msb((uint4)(-1));
        out[2] = sub_group_ballot_bit_count(get_sub_group_gt_mask());
    }
}
