// RUN: kernelscope run %s --global 3 | FileCheck %s --match-full-lines --strict-whitespace
// RUN: kernelscope run %s --global 3 --target amdgpu --cpu gfx803 | FileCheck %s --match-full-lines --strict-whitespace
// RUN: kernelscope run %s --global 3 --target amdgpu --cpu gfx1100 | FileCheck %s --match-full-lines --strict-whitespace
// CHECK:item 1:   -7|00ff|x|100%
// CHECK-NEXT:1.50 2.500000e-01 1099511627776 text
// CHECK-NEXT:1,2,3,4 0.5,1.5
kernel void print(void) {
    int i = get_global_id(0);
    if (i == 1) {
        printf("item %d: %4d|%04x|%c|100%%\n", i, -7 * i, 255, 'x');
        printf("%.2f %e %ld %s\n", 1.5f * i, 0.25, (long)i << 40, get_global_size(0) > 2 ? "text" : "another one");
        printf("%v4hhd %.1v2hlf\n", (char4)(i, 2, 3, 4), (float2)(0.5f, 1.5f));
    }
}
