// RUN: kernelscope run %s --global 1 --arg out=zeros(12) --arg in=2147483647,-3,305419896 | FileCheck %s
// CHECK: out = 2147483647, -2147483648, 2147483644, 1073741822, -2147483646, 591751041, 103, -1, 305420024, 14, 276, 1

kernel void test(global int *out, global const int *in) {
    int most = in[0], small = in[1], digits = in[2], wrapped;
    out[0] = mad_sat(most, 2, small);
    out[1] = mad_sat(most, small, most);
    out[2] = mad_sat(most, 1, small);
    out[3] = hadd(most, small);
    out[4] = abs_diff(small, most);
    out[5] = rotate(digits, 4);
    out[6] = amd_bfe((uint)digits, 4u, 8u);
    out[7] = bitfield_extract_signed(digits, 3, 4);
    out[8] = bitfield_insert(digits, small, 7, 2);
    out[9] = amd_median3(14, small, digits);
    out[10] = amd_sad(digits, 0, 0);
    out[11] = __builtin_add_overflow(most, 1, &wrapped);
}
