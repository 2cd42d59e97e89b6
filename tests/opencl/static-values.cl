// RUN: kernelscope run %s --global 1 --arg out=0,0,0,0,0,0,0,0,0,0,0,0 --arg in=200,100,3,1 --compare | FileCheck %s
// RUN: not kernelscope compile %s --target ir -DAPART 2>&1 | FileCheck %s --check-prefix=APART
// RUN: not kernelscope compile %s --target ir -DLABEL 2>&1 | FileCheck %s --check-prefix=LABEL

constant int table[6] = {1, 2, 3, 4, 5, 6}, other[1] = {0};
constant long distances[] = {&table[5] - table, table - (table + 2), (constant char *)&table[1] - (constant char *)table};
constant int last = (1, 7);
constant int *constant second = (0, table + 1);

#ifdef APART
// APART: error: initializer element is not a compile-time constant
constant long apart = other - table;
#endif
#ifdef LABEL
// LABEL: error: 'asm' labels are not supported
int renamed(void) __asm__("other_name");
#endif

// CHECK: out = 5, -2, 4, 7, 2, 1065353216, 100, 48, 200, -56, 600, 1
kernel void values(global int *out, global int *in) {
    for (int i = 0; i < 3; i++) out[i] = distances[i];
    out[3] = last;
    out[4] = *second;
    out[5] = __builtin_bit_cast(int, (float)in[3]);
    out[6] = ((global int *)__builtin_assume_aligned(in, 16))[1];
    int4 lanes = vload4(0, in);
    out[7] = __builtin_reduce_add(convert_uchar4(lanes));
    out[8] = __builtin_reduce_max(convert_uchar4(lanes));
    out[9] = __builtin_reduce_min(convert_char4(lanes));
    out[10] = __builtin_reduce_mul(lanes.xz);
    out[11] = __builtin_reduce_and(lanes.zw);
}
