// RUN: kernelscope run %s --global 1 --arg n=1 | FileCheck %s --strict-whitespace
// RUN: kernelscope run %s --global 1 --arg n=1 --target amdgpu | FileCheck %s --strict-whitespace
// RUN: kernelscope run %s --global 1 --arg n=1 --target amdgpu --cpu gfx1100 -O0 | FileCheck %s --strict-whitespace
// RUN: kernelscope compile %s --target amdgpu | FileCheck %s --check-prefix=FORMATS
// The simulator reads the buffer as ROCm's runtime does.

kernel void say(int n) {
    // FORMATS: - "1:1:4:it's\\72\U00000009%d\U0000003b \U000000e9\\n"
    // CHECK: it's:	1; é
    printf("it's:\t%d; é\n", n);
    // CHECK-NEXT: C:\new\temp\72 1
    printf("C:\\new\\temp\\72 %d\n", n);
    // CHECK-NEXT: on 11 a much longer word 12
    printf("%s %d %s %d\n", n ? "on" : "switched off", n + 10, n > 1 ? "no" : "a much longer word", n + 11);
    // CHECK-NEXT: 1 item, 2 items [   ] 3
    printf("%d item%s, %d item%s [%3s] %d\n", n, n == 1 ? "" : "s", n + 1, n == 0 ? "" : "s", "", n + 2);
}
