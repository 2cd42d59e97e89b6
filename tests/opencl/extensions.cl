// What real programs take from clang and GNU C.
// RUN: kernelscope run %s -w --kernel choices --global 1 --arg out=zeros(8) --compare | FileCheck %s --check-prefix=CHOICES
// RUN: kernelscope run %s -w --kernel enums --global 1 --arg out=zeros(4) --compare | FileCheck %s --check-prefix=ENUMS
// RUN: kernelscope run %s -w --kernel pointers --global 1 --arg out=zeros(10) --compare | FileCheck %s --check-prefix=POINTERS
// RUN: kernelscope run %s -w --kernel declarations --global 1 --arg out=zeros(8) --compare | FileCheck %s --check-prefix=DECLARATIONS

#define VALUE 1
#pragma push_macro("VALUE")
#undef VALUE
#define VALUE 2
#pragma pop_macro("VALUE")

#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ || !__has_builtin(__builtin_choose_expr) || L'a' != 97
#error
#endif

// CHOICES: out = 1, 1, 1, 0, 233, 300, 1, 1
kernel void choices(global int *out) {
    __builtin_choose_expr(sizeof(int) == 4, out[0], 1.5f) = VALUE;
    out[1] = sizeof __builtin_choose_expr(0, 1.0, (char)1);
    out[2] = __builtin_types_compatible_p(const int[], int[2]);
    out[3] = __builtin_types_compatible_p(int, uint);
    out[4] = L'é';
    out[5] = L'\x12c';
    uint sum;
    out[6] = __builtin_uadd_overflow(-1, 2, &sum);
    out[7] = sum;
}

enum Flags { LOW = 1, HIGH = 0x80000000 };
enum Huge { ALL = 0xffffffffffffffffUL };
enum Small : uchar { LAST = 255 };

// ENUMS: out = 0, 1, 1, 255
kernel void enums(global int *out) {
    vstore4((int4)(LOW - 2 < 0, ALL > 0, sizeof(enum Small), LAST), 0, out);
}

// POINTERS: out = 1, 2, 3, 4, 5, 6, 5, 0, 4, 3
kernel void pointers(global int *out) {
    vstore2((uint2)(1, 2), 0, out);
    vstore2((int2)(3, 4), 1, (global void *)out);
    vstore2((int2)(5, 6), 2, (global int4 *)out);
    // The pointer's sign outweighs the operand's.
    out[6] = atomic_max(out + 4, 0xffffffffu);
    out[7] = out == 1;
    int exponent = 3, *copy = &(int){exponent};
    frexp(8.0f, copy);
    out[8] = *copy;
    out[9] = exponent;
}

typedef struct { int first, second; } Pair;
constant Pair pairs[] = {{1, 2}, {3, 4}};
constant Pair last = pairs[1];
constant Pair *constant chosen = VALUE ? pairs + 1 : pairs;

// DECLARATIONS: out = 3, 7, 4, 3, 1, -1, -1, 1
kernel void declarations(global int *out) {
    int later(int);
    extern constant int seven;
    vstore4((int4)(later(2), seven, last.second, chosen->first), 0, out);
    switch (out[0]) {
    case pairs[1].first:
        out[4] = 1;
    }
    bool truth = out[0];
    int2 assigned = truth, cast = (int2)truth, literal = (int2)(truth);
    vstore3((int3)(assigned.y, cast.y, literal.y), 0, out + 5);
}

int later(int x) { return x + 1; }
constant int seven = 7;
