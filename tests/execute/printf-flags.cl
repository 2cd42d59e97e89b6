// RUN: kernelscope run %s --global 1 | FileCheck %s --match-full-lines --strict-whitespace
// RUN: kernelscope run %s --global 1 --target amdgpu | FileCheck %s --match-full-lines --strict-whitespace

kernel void print(void) {
    // CHECK:010|010|0|0|00010|0X1F|0|0x001f||  007|+0|-5  |
    printf("%#o|%#.3o|%#o|%#.0o|%#05o|%#X|%#x|%#06x|%.0d|%05.3d|%+d|%-04d|\n", 8, 8, 0, 0, 8, 31, 0, 31, 0, 7, 0, -5);
    // CHECK-NEXT:-1|65535|-3|8|
    printf("%hhd|%hu|%td|%zu|\n", 255, -1, (ptrdiff_t)-3, sizeof(long));
    // CHECK-NEXT:2|2.|2.e+01|100000|100000.|1e+06|1.00000e+06|0.0001|1e-05|0|-0.0|
    printf("%.0f|%#.0f|%#.0e|%g|%#g|%g|%#g|%g|%g|%g|%.1f|\n", 2.5, 2.0, 20.0, 1e5, 1e5, 1e6, 1e6, 1e-4, 1e-5, 0.0, -0.01);
    // CHECK-NEXT:0x1p+0|0x1.p+0|0x001.8p+1|-0X1.AP-1|0x1.000000000000000p+4|0x0p+0|0x1.2p+0|
    printf("%a|%#a|%010a|%A|%.15a|%a|%.1a|\n", 1.0, 1.0, 3.0, -0.8125, 16.0, 0.0, 1.09375);
    // CHECK-NEXT:  inf|-INF|+nan|ab|   ab|
    printf("%05f|%F|%+e|%.2s|%5s|\n", INFINITY, -INFINITY, NAN, "abc", "ab");
    // CHECK-NEXT:0xfe,0x1|-1,2,3|
    printf("%#v2hhx|%v3hd|\n", (uchar2)(254, 1), (short3)(-1, 2, 3));
}
