// RUN: kernelscope run %s --global 1 --arg out=0,0 --compare | FileCheck %s
// A long initialiser becomes a constant table only if nothing in it can have changed.
// CHECK: out = 5, 1

typedef struct { int value; } Cell;
global Cell changing = {1};
constant Cell fixed[] = {{0}, {1}};

kernel void test(global int *out) {
    changing.value = 5;
    Cell fresh[] = {changing, {0}, {0}, {0}, {0}, {0}, {0}, {0}, {0}};
    Cell table[] = {fixed[1], {0}, {0}, {0}, {0}, {0}, {0}, {0}, {0}};
    out[0] = fresh[out[0]].value;
    out[1] = table[out[1]].value;
}
