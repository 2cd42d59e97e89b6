; RUN: opt -S -passes=instcombine %s | FileCheck %s
; A division by a power of two is a multiplication, unless a target could flush the factor to zero.

; CHECK: %normal = fmul float %x, 0x3810000000000000
; CHECK: %subnormal = fdiv float %normal, 0x47E0000000000000
define float @halve(float %x) {
  %normal = fdiv float %x, 0x47D0000000000000
  %subnormal = fdiv float %normal, 0x47E0000000000000
  ret float %subnormal
}
