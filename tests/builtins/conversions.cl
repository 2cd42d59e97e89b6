// RUN: kernelscope run %s --global 1 --arg out=zeros(14) --arg f=2.5,-2.5,3e9,0 --arg i=16777217,-300,2147483647 | FileCheck %s
// CHECK: out = 2, 3, -3, 2147483647, 0, 255, 0, -128, 16777218, 16777216, 2147483520, 31743, 31744, 1

kernel void test(global int *out, global const float *f, global const int *i) {
    out[0] = convert_int_rte(f[0]);
    out[1] = convert_int_rtp(f[0]);
    out[2] = convert_int_rtn(f[1]);
    out[3] = convert_int_sat(f[2]);
    out[4] = convert_int_sat(f[3] / f[3]);
    out[5] = convert_uchar_sat(f[2]);
    out[6] = convert_uint_sat(i[1]);
    out[7] = convert_char_sat(i[1]);
    out[8] = convert_float_rtp(i[0]);
    out[9] = convert_float_rtn(i[0]);
    out[10] = convert_float_rtz(i[2]);
    ushort halves[3];
    vstore_half_rtz(f[2], 0, (half *)halves);
    vstore_half(f[2], 1, (half *)halves);
    vstore_half_rtp(1 / f[2], 2, (half *)halves);
    out[11] = halves[0];
    out[12] = halves[1];
    out[13] = halves[2];
}
