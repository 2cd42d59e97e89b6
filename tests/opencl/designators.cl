// RUN: kernelscope run %s --kernel ranges --global 1 --arg out=zeros(12) --compare | FileCheck %s --check-prefix=RANGES
// RUN: kernelscope run %s --kernel overrides --global 1 --arg out=zeros(9) --compare | FileCheck %s --check-prefix=OVERRIDES
// RUN: kernelscope run %s --kernel unions --global 1 --arg out=zeros(9) --compare | FileCheck %s --check-prefix=UNIONS

typedef struct { int x, y; } Point;
constant char digits[128] = {[0 ... 127] = -1, ['0'] = 0, 1, 2};
constant Point grid[][3] = {[0 ... 1][1 ... 2].y = 7};

// RANGES: out = -1, 2, -1, 48, 7, 0, 0, 5, 5, 9, 6, 4
kernel void ranges(global int *out) {
    out[0] = digits[0];
    out[1] = digits['2'];
    out[2] = digits[127];
    out[3] = sizeof grid;
    out[4] = grid[0][2].y;
    out[5] = grid[1][0].y;
    int next = 5, filled[5] = {[1 ... 3] = next++, 9};
    vstore4((int4)(filled[0], filled[1], filled[3], filled[4]), 0, out + 6);
    out[10] = next;
    Point point = {3, 4}, copies[3] = {[0 ... 2] = point};
    out[11] = copies[1].y;
}

constant int one = 1;
constant int *constant pointers[] = {[0] = &one, [1] = &one, [0] = 0};

// OVERRIDES: out = 0, 2, 0, 1, 3, 8, 4, 0, 3
kernel void overrides(global int *out) {
    struct { Point at; char name[4]; } mark = {.at.x = 1, .name[3] = 7, .at = {.y = 2}, .name = "a"};
    out[0] = mark.at.x;
    out[1] = mark.at.y;
    out[2] = mark.name[3];
    out[3] = pointers[0] == 0 && pointers[1] == &one;
    Point point = {3, 4}, changed[1] = {[0] = point, [0].y = 8};
    out[4] = changed[0].x;
    out[5] = changed[0].y;
    struct { Point ends[2]; } line = {.ends[0].x = 1, .ends[0].y = 2, .ends = {[1] = {3}, [0] = {4}}};
    vstore3((int3)(line.ends[0].x, line.ends[0].y, line.ends[1].x), 0, out + 6);
}

typedef union { int number; Point point; } Either;
constant Either several[3] = {[0 ... 2].number = 5, [0 ... 1].point.y = 6};

// Naming another member of a union discards the values of the one before.
// UNIONS: out = 0, 2, 0, 3, 0, 6, 5, 0, 9
kernel void unions(global int *out) {
    Either changed = {.number = 1, .point.y = 2};
    out[0] = changed.point.x;
    out[1] = changed.point.y;
    struct { Either first, second; } pair = {{7}, {.point.x = 3}, .first.point.y = 8, .second.point.y = 4};
    out[2] = pair.first.point.x;
    out[3] = pair.second.point.x;
    vstore3((int3)(several[0].point.x, several[1].point.y, several[2].number), 0, out + 4);
    Either braced[3] = {[0 ... 1] = {.number = 9}, [2] = {.point.x = 9}, [0].point.y = 1, [2].point.y = 1};
    out[7] = braced[0].point.x;
    out[8] = braced[2].point.x;
}
