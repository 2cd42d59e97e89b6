// RUN: kernelscope run %s --global 1 --arg out=zeros(16) | FileCheck %s
// RUN: kernelscope run %s -O0 --global 1 --arg out=zeros(16) | FileCheck %s
// CHECK: out = 1, 2, 2, 1, 0, 7, 1065353216, 4, 98, 3, 9, 44, 1, 30, 44, 45

typedef struct { int x, y; } Point;
typedef struct { Point corners[2]; union { int tag; float weight; }; } Box;

Point swapped(Point p) {
    int x = p.x;
    p.x = p.y;
    p.y = x;
    return p;
}

__attribute__((overloadable)) int kind(int x) { return 10; }
__attribute__((overloadable)) int kind(float x) { return 20; }

kernel void test(global int *out) {
    Point p = {1, 2}, q = swapped(p);
    *(global Point *)out = p;
    ((global Point *)out)[1] = q;
    Box box = {.corners[1].y = 7, .weight = 1.0f};
    out[4] = box.corners[0].x;
    out[5] = box.corners[1].y;
    out[6] = box.tag;
    p = (Point){p.y + 2, p.x};
    out[7] = p.x;
    char text[] = "ab";
    out[8] = text[1];
    out[9] = &box.corners[1].y - &box.corners[0].x;
    int table[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
    out[10] = table[out[5] + 1];
    uchar byte = 200;
    byte += 100;
    out[11] = byte;
    bool flag = 256;
    out[12] = flag;
    out[13] = kind(byte) + kind(1.0f);
    out[14] = byte++ ?: 1;
    out[15] = _Generic(byte, default: 0, uchar: byte);
}
