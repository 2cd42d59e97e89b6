// RUN: kernelscope compile %s --target amdgpu --cpu gfx900 | FileCheck %s --check-prefix=CODE

// RUN: kernelscope run %s --compare --cpu gfx803 --kernel pairs --global 1 --arg 'out=zeros(9)' --arg 'in=30000,-30000,-7,255,10000,-9000,3,-2' --arg n=3 | FileCheck %s --check-prefix=PAIRS
// RUN: kernelscope run %s --compare --cpu gfx900 --kernel pairs --global 1 --arg 'out=zeros(9)' --arg 'in=30000,-30000,-7,255,10000,-9000,3,-2' --arg n=3 | FileCheck %s --check-prefix=PAIRS
// RUN: kernelscope run %s --compare --cpu gfx1100 --kernel pairs --global 1 --arg 'out=zeros(9)' --arg 'in=30000,-30000,-7,255,10000,-9000,3,-2' --arg n=3 | FileCheck %s --check-prefix=PAIRS
// PAIRS: out = {-3808, -29320, -31, -253}, {32767, -32768, -4, 253}, {-20000, 21000, 10, -257}, {-25536, -1, -4, -1}, {20000, 0, -10, 0}, {21024, -30028, -99, -255}, {10032, -28976, 4083, 4095}, {1964, -19650, 8133, -16321}, {2065, -19687, -176, -2037}
// CODE-LABEL: pairs:
// CODE-DAG: v_pk_mul_lo_u16
// CODE-DAG: v_pk_add_i16 {{.*}} clamp
// CODE-DAG: v_pk_max_u16
// CODE-DAG: v_pk_ashrrev_i16
// CODE-NOT: v_perm_b32
kernel void pairs(global short4 *out, const global short4 *in, int n) {
    short4 a = in[get_local_id(0)], b = in[get_local_id(0) + 1];
    ushort4 x = as_ushort4(a), y = as_ushort4(b);
    out[0] = a * b + a - b;
    out[1] = add_sat(a, b);
    out[2] = sub_sat(b, a);
    out[3] = as_short4(add_sat(x, y));
    out[4] = as_short4(sub_sat(x, y));
    out[5] = min(a, b) ^ max(a, (short)100);
    out[6] = as_short4(min(x, y) | max(x, y) & (ushort)0x0ff0);
    out[7] = (a << b) + (a >> (short)2) + as_short4(x >> y);
    for (int i = 0; i < n; i++)
        a = a * b + (short)1;
    out[8] = a;
}

// RUN: kernelscope run %s --compare --cpu gfx700 --kernel singles --global 3 --arg 'out=zeros(15)' --arg 'xs=30000,-30000,5' --arg 'ys=10000,-9000,-7' | FileCheck %s --check-prefix=SINGLES
// RUN: kernelscope run %s --compare --cpu gfx803 --kernel singles --global 3 --arg 'out=zeros(15)' --arg 'xs=30000,-30000,5' --arg 'ys=10000,-9000,-7' | FileCheck %s --check-prefix=SINGLES
// RUN: kernelscope run %s --compare --cpu gfx900 --kernel singles --global 3 --arg 'out=zeros(15)' --arg 'xs=30000,-30000,5' --arg 'ys=10000,-9000,-7' | FileCheck %s --check-prefix=SINGLES
// RUN: kernelscope run %s --compare --cpu gfx1100 --kernel singles --global 3 --arg 'out=zeros(15)' --arg 'xs=30000,-30000,5' --arg 'ys=10000,-9000,-7' | FileCheck %s --check-prefix=SINGLES
// SINGLES: out = 32048, 1, 0, 10007, 24464, 32144, 0, 1, -8993, -29181, -19, 1, 0, 5005, 1240
// CODE-LABEL: singles:
// CODE-NOT: v_mul_lo_u32
// CODE-DAG: v_cmp_{{..}}_i16
// CODE-DAG: v_cmp_{{..}}_u16
// CODE-DAG: v_max_i16
// CODE-DAG: v_min_u16
kernel void singles(global short *out, const global int *xs, const global int *ys) {
    int id = get_local_id(0), x = xs[id], y = ys[id];
    short sum = x + y, difference = x - y;
    out += 5 * id;
    out[0] = (uint)(x + y) * (x - y) + x;
    out[1] = sum < difference;
    out[2] = (ushort)(x * 3) > 40000;
    out[3] = max((short)(x + 5000), (short)(y ^ 7));
    out[4] = min((ushort)((x ^ 1234) + 1), (ushort)(y * 9));
}
