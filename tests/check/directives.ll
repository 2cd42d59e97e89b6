; RUN: llc -mtriple=spirv64 -filetype=obj %s -o %t.spv
; RUN: %if spirv-tools %{ cat %t.spv %} %else %{ false %} | FileCheck %s --check-prefix=SPIRV
; SPIRV: OpIMul

; RUN: opt -S -dce < %s | \
; RUN:   FileCheck %s -DTYPE=i32 --implicit-check-not=sdiv
; CHECK-LABEL: define i32 @f(
; CHECK-SAME: [[TYPE]] %[[X:[a-z]+]])
; CHECK-NEXT: %[[#FIRST:]] = mul [[TYPE]] %[[X]], [[#%d,FACTOR:]]
; CHECK-DAG: %[[#FIRST+2]] = xor {{.*}} [[#%d,mul(FACTOR, -2)]]
; CHECK-DAG: = add i32 [[SAME:%[0-9]+]], [[SAME]]
; CHECK-COUNT-2: shl
; COM: CHECK: is not a check here
; CHECK-NOT: shl
; CHECK{LITERAL}: ret i32
define i32 @f(i32 %x) {
  %1 = mul i32 %x, -7
  %unused = sdiv i32 %x, 3
  %2 = add i32 %1, %1
  %3 = xor i32 %2, 14
  %4 = shl i32 %3, 1
  %5 = shl i32 %4, %x
  ret i32 %5
}

; RUN: echo one two | not FileCheck %s --check-prefix=ORDER
; ORDER: two
; ORDER: one

; RUN: echo one two | not FileCheck %s --check-prefix=NEXT
; NEXT: one
; NEXT-NEXT: two

; RUN: echo one | not FileCheck %s --check-prefix=OVERLAP
; RUN: echo one | FileCheck %s --check-prefix=OVERLAP -allow-deprecated-dag-overlap
; OVERLAP-DAG: one
; OVERLAP-DAG: on

; RUN: echo a b | not FileCheck %s --check-prefix=REPEAT
; REPEAT: [[LETTER:[a-z] ]][[LETTER]]

; RUN: echo one | not FileCheck %s --check-prefix=UNUSED
