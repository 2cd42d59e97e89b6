; RUN: opt -S %s | FileCheck %s
@wider = alias i32 (i32, ptr), ptr @twice

; CHECK: call i32 @twice(i32 %x){{$}}
define i32 @caller(i32 %x) {
  %result = call i32 @wider(i32 %x, ptr null)
  ret i32 %result
}

define i32 @twice(i32 %x) {
  %sum = add i32 %x, %x
  ret i32 %sum
}
