// RUN: kernelscope run %s -Werror --global 4 --arg in=1,0,1,1 --arg hits=10 --arg misses=10 --compare | FileCheck %s
// CHECK: hits = 13
// CHECK: misses = 9
#pragma OPENCL EXTENSION cl_ext_atomic_counters_32 : enable

kernel void count(global const int *in, counter32_t hits, counter32_t misses) {
    if (in[get_global_id(0)]) atomic_inc(hits);
    else atomic_dec(misses);
}
