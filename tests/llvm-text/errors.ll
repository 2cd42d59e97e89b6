; RUN: echo 'define i32 @f() { ret i32 %x }' | not kernelscope opt - 2>&1 | FileCheck %s --check-prefix=UNDEFINED
; UNDEFINED: <stdin>:1:27: error: '%x' is not defined

; RUN: echo 'define i32 @f(i64 %x) { ret i32 %x }' | not kernelscope opt - 2>&1 | FileCheck %s --check-prefix=TYPE
; TYPE: 1:33: error: 'x' has the type 'i64', not 'i32'

; RUN: echo 'define void @f() { %a = add i32 %b, 1 %b = add i32 1, 1 ret void }' | not kernelscope opt - 2>&1 | FileCheck %s --check-prefix=ORDER
; ORDER: 1:20: error: an operand is not defined on every path

; RUN: echo 'define void @f(float %x) { %a = add float %x, %x ret void }' | not kernelscope opt - 2>&1 | FileCheck %s --check-prefix=KIND
; KIND: 1:28: error: invalid instruction

; RUN: echo 'define void @f() { %a = add i32 1, 1 }' | not kernelscope opt - 2>&1 | FileCheck %s --check-prefix=END
; END: error: this block needs a terminator

; RUN: echo 'declare void @f(i99999)' | not kernelscope opt - 2>&1 | FileCheck %s --check-prefix=WIDTH
; WIDTH: 1:17: error: an integer must have from 1 to 4096 bits

; RUN: echo 'target triple = “spir”' | not kernelscope opt - 2>&1 | FileCheck %s --check-prefix=QUOTE
; QUOTE: 1:17: error: this is a curly quote
