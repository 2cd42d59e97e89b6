; RUN: opt -S -passes=sroa %s | FileCheck %s
; Private memory becomes values, unless an index is not constant or its address escapes.

; CHECK-LABEL: @fields(
; CHECK-NOT: alloca
; CHECK: ret i32 %b
define i32 @fields(float %a, i32 %b) {
  %pair = alloca { float, i32 }
  %copy = alloca { float, i32 }
  store float %a, ptr %pair
  %second = getelementptr { float, i32 }, ptr %pair, i32 0, i32 1
  store i32 %b, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %copy, ptr align 4 %pair, i64 8, i1 false)
  %field = getelementptr i8, ptr %copy, i32 4
  %value = load i32, ptr %field
  ret i32 %value
}

; CHECK-LABEL: @union(
; CHECK-NOT: alloca
; CHECK: [[HIGH:%.*]] = lshr i64 %wide, 32
; CHECK: trunc i64 [[HIGH]] to i32
define float @union(i64 %wide) {
  %u = alloca i64
  store i64 %wide, ptr %u
  %high = getelementptr float, ptr %u, i32 1
  %value = load float, ptr %high
  ret float %value
}

; CHECK-LABEL: @joined(
; CHECK: %x = phi i32 [ 1, %entry ], [ 2, %then ]
define i32 @joined(i1 %c) {
entry:
  %x = alloca i32
  store i32 1, ptr %x
  br i1 %c, label %then, label %end
then:
  store i32 2, ptr %x
  br label %end
end:
  %value = load i32, ptr %x
  ret i32 %value
}

; CHECK-LABEL: @stays(
; CHECK-NEXT: %indexed = alloca
; CHECK-NEXT: %escaped = alloca
define void @stays(i32 %i, ptr %out) {
  %indexed = alloca [4 x i32]
  %escaped = alloca i32
  %element = getelementptr i32, ptr %indexed, i32 %i
  store i32 1, ptr %element
  store ptr %escaped, ptr %out
  ret void
}

declare void @keeps(ptr)

define i32 @unchanged_escaping_address(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  call void @keeps(ptr %slot)
  %y = load i32, ptr %slot
  ret i32 %y
}
