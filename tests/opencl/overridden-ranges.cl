// RUN: kernelscope run %s --global 1 --arg out=zeros(8) --arg x=3 --compare | FileCheck %s
// A range's value is evaluated once, even where its first elements are overridden.
// CHECK: out = 0, 3, 4, 3, 4, 4, 0, 5

typedef struct { int a, b; } Pair;

kernel void test(global int *out, int x) {
    Pair pairs[3] = {[0 ... 2] = {x, x + 1}, [0] = {7}};
    out[0] = pairs[0].b;
    out[1] = pairs[1].a;
    out[2] = pairs[2].b;
    global int *pointers[3] = {[0 ... 2] = out + x, [0] = out, [1] = out};
    out[3] = pointers[2] - out;
    int rows[2][3] = {[0 ... 1] = {[0 ... 2] = ++x}, [0] = {1}};
    out[4] = rows[1][2];
    out[5] = x;
    out[6] = rows[0][1];
    Pair whole = {5, 5}, copies[2] = {[0 ... 1] = whole, [0] = {1}};
    out[7] = copies[1].b;
}
