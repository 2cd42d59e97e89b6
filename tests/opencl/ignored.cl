// RUN: kernelscope compile %s --target ir -cl-ext=-all,+cl_khr_fp16 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: kernelscope run %s -cl-ext=-all,+cl_khr_fp16 --global 1 --arg p=4,0,0 | FileCheck %s --check-prefix=RESULT

#pragma clang diagnostic ignored "-Wunused"
#pragma region
// CHECK: warning: '#pragma clang fp reassociate' is ignored
#pragma clang fp reassociate(on)
// CHECK: warning: '#pragma STDC FENV_ROUND FE_UPWARD' is ignored
#pragma STDC FENV_ROUND FE_UPWARD

// `__builtin_assume` does not evaluate its argument, and `-cl-ext` chooses the extensions' macros.
// RESULT: p = 4, 1, 0
// CHECK: warning: the attribute 'endian' is ignored
kernel __attribute__((vec_type_hint(int))) void k(global int *p __attribute__((endian(host)))) {
    __builtin_assume(p[0]++ > 0);
#ifdef cl_khr_fp16
    p[1] = 1;
#endif
#ifdef cl_khr_fp64
    p[2] = 1;
#endif
}
