; RUN: opt -S -passes=globaldce %s | FileCheck %s
; What no other module can see goes, unless something that stays uses it.

; CHECK-NOT: @unused
; CHECK: @used = internal
; CHECK-NOT: @unused
@unused_table = internal addrspace(2) constant i32 1
@used = internal addrspace(2) constant i32 2

define internal i32 @unused_cycle() {
  %x = load i32, ptr addrspace(2) @unused_table
  %y = call i32 @unused_cycle()
  ret i32 %y
}

define internal i32 @unchanged_callee() {
  %x = load i32, ptr addrspace(2) @used
  ret i32 %x
}

define i32 @unchanged_export() {
  %x = call i32 @unchanged_callee()
  ret i32 %x
}
