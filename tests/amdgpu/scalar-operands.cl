// RUN: kernelscope compile %s --target amdgpu | FileCheck %s

typedef struct { int words[12]; } Table;

// At an unknown offset, a wider load could pass the end of the arguments.
// CHECK-LABEL: indexed_argument:
// CHECK-NOT: s_load_dwordx16
// CHECK: s_endpgm
kernel void indexed_argument(Table table, global int *out, uint i) {
    const int *p = table.words + (i & 3);
    *out = p[0] * p[3] + p[5] * p[8];
}

// The factors of mul24 are promised to fit.
// CHECK-LABEL: short_product:
// CHECK-NOT: s_bfe
// CHECK: s_mul_i32
kernel void short_product(global int *out, int x, int y) {
    *out = mul24(x, y);
}
