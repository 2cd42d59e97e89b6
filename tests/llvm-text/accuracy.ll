; RUN: kernelscope compile %s --target ir -O0 | FileCheck %s

; A bound that is tighter than OpenCL's gets the exact operation.
; CHECK: %loose = fdiv float %x, %y, !fpmath
; CHECK-NEXT: %tight = fdiv float %loose, %y{{$}}
; CHECK-NEXT: %hexadecimal = fdiv float %tight, %y{{$}}
; CHECK-NEXT: %inline = fdiv float %hexadecimal, %y{{$}}
; CHECK-NEXT: %root = call float @llvm.sqrt.f32(float %inline){{$}}
; CHECK-NEXT: %loose_root = call float @llvm.sqrt.f32(float %root), !fpmath
define float @bounds(float %x, float %y) {
  %loose = fdiv float %x, %y, !fpmath !0
  %tight = fdiv float %loose, %y, !fpmath !1
  %hexadecimal = fdiv float %tight, %y, !fpmath !2
  %inline = fdiv float %hexadecimal, %y, !fpmath !{float 1.0}
  %root = call float @llvm.sqrt.f32(float %inline), !fpmath !0
  %loose_root = call float @llvm.sqrt.f32(float %root), !fpmath !3
  ret float %loose_root
}

!0 = !{float 2.500000e+00}
!1 = !{float 5.000000e-01}
!2 = !{float 0x3FE3333340000000}
!3 = !{float 3.000000e+00}
