// RUN: kernelscope compile %s --target ir | FileCheck %s
// Layout, the types of literals, and static initialisers.
#define HOLDS(condition) _Static_assert(condition, #condition)

struct mixed { char c; float3 v; short s; };
struct __attribute__((packed)) tight { char c; int i; };
struct spaced { char c; int i __attribute__((aligned(16))); };
union either { char bytes[9]; int word; };
enum sign { NEGATIVE = -1, ZERO };

HOLDS(sizeof(struct mixed) == 48 && __builtin_offsetof(struct mixed, s) == 32);
HOLDS(sizeof(struct tight) == 5 && sizeof(struct spaced) == 32 && sizeof(union either) == 12);
HOLDS(sizeof(int (*)[3]) == 8 && sizeof(int[2][3]) == 24 && vec_step(char3) == 4 && ZERO == 0);
HOLDS(sizeof(2147483647) == 4 && sizeof(2147483648) == 8 && sizeof(0xffffffff) == 4 && sizeof(1.0) == 8);
HOLDS(-1 > 0u && -1L < 0u && (char)200 == -56 && 1 << 33 == 2 && -7 / 2 == -3 && '\377' == -1 && 010 == 8);

constant float hexadecimal[] = {0x1.000001p0f, 0x1.0000011p0f, 0x1p-149f, 0x1.8p-149f};
// CHECK: @hexadecimal = {{.*}} [float 1.000000e+00, float 0x3FF0000020000000, float 0x36A0000000000000, float 0x36B0000000000000]
constant int designated[] = {[2] = 5, 6, [0] = 1};
// CHECK: @designated = {{.*}} [4 x i32] [i32 1, i32 0, i32 5, i32 6]
constant short elided[2][2] = {1, 2, 3};
// CHECK: @elided = {{.*}} {{\[}}[2 x i16] [i16 1, i16 2], [2 x i16] [i16 3, i16 0]]
constant int4 lanes = (int4)((int2)(1, 2), 3, 4) * 2 + (int4)(1);
// CHECK: @lanes = {{.*}} <i32 3, i32 5, i32 7, i32 9>
constant int *constant third = &designated[2];
// CHECK: @third = {{.*}}@designated{{.*}} 8
