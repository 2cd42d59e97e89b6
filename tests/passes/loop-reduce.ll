; RUN: opt -S -passes=loop-reduce,dce %s | FileCheck %s
; An address that is multiplied in every iteration becomes a pointer, unless its index may wrap.

; CHECK-LABEL: @column(
; CHECK: loop:
; CHECK: [[AT:%.*]] = phi ptr
; CHECK-NOT: mul
; CHECK: store i8 0, ptr [[AT]]
; CHECK: getelementptr i8, ptr [[AT]], i64
define void @column(ptr %matrix, i32 %width) {
entry:
  br label %loop
loop:
  %row = phi i32 [ 0, %entry ], [ %next, %loop ]
  %start = mul nsw i32 %row, %width
  %index = add nsw i32 %start, 3
  %wide = sext i32 %index to i64
  %at = getelementptr i8, ptr %matrix, i64 %wide
  store i8 0, ptr %at
  %next = add nsw i32 %row, 1
  %more = icmp slt i32 %next, %width
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @wrapping(
; CHECK-NOT: phi ptr
; CHECK: mul i32
define void @wrapping(ptr %matrix, i32 %width) {
entry:
  br label %loop
loop:
  %row = phi i32 [ 0, %entry ], [ %next, %loop ]
  %start = mul i32 %row, %width
  %index = add nsw i32 %start, 3
  %wide = sext i32 %index to i64
  %at = getelementptr i8, ptr %matrix, i64 %wide
  store i8 0, ptr %at
  %next = add nsw i32 %row, 1
  %more = icmp slt i32 %next, %width
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @unchanged_address_that_is_no_line(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %offset = mul i32 %i, %i
  %element = getelementptr i8, ptr %p, i32 %offset
  store i32 %i, ptr %element
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}
