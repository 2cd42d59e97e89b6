; RUN: opt -S -passes=copy-written-arguments %s | FileCheck %s
; A struct that is passed by value is copied only if the function writes it.

; CHECK-LABEL: @writes(
; CHECK: [[COPY:%.*]] = alloca { i32, i32 }
; CHECK: call void @llvm.memcpy{{.*}}[[COPY]], {{.*}}%pair, i{{32|64}} 8
; CHECK: store i32 1, ptr [[COPY]]
define void @writes(ptr byval({ i32, i32 }) %pair) {
  store i32 1, ptr %pair
  ret void
}

define i32 @unchanged_reader(ptr byval({ i32, i32 }) %pair) {
  %second = getelementptr { i32, i32 }, ptr %pair, i32 0, i32 1
  %x = load i32, ptr %second
  ret i32 %x
}
