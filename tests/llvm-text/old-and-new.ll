; RUN: kernelscope opt %s | FileCheck %s
; RUN: kernelscope opt %s | kernelscope opt - | FileCheck %s
; Typed and opaque pointers in one file, cut down by hand: no triple, no #0, and metadata that dangles.

; CHECK: target triple = "spir64-unknown-unknown"
; CHECK: %Node = type <{ i8, ptr }>
%Node = type <{ i8, %Node* }>

; CHECK: @text = internal addrspace(2) constant [3 x i8] c"a\22\00"
; CHECK: @second = addrspace(1) global ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @text, i64 1)
@text = private unnamed_addr addrspace(2) constant [3 x i8] c"a\22\00"
@second = addrspace(1) global i8 addrspace(2)* getelementptr ([3 x i8], [3 x i8] addrspace(2)* @text, i32 0, i32 1)

; CHECK: define spir_kernel void @old(ptr byval(%Node) %node, ptr addrspace(1) %out) !reqd_work_group_size
; CHECK-NEXT: %1 = load i8, ptr %node, align 1
; CHECK-NEXT: call void @llvm.memcpy.p1.p0.i32(ptr addrspace(1) align 4 %out, ptr align 4 %node, i32 8, i1 false)
define void @old(%Node* byval %node, i32 addrspace(1)* %out) #0 {
  %1 = bitcast %Node* %node to i8*
  %7 = load i8* %1, !tbaa !99
  %8 = bitcast i32 addrspace(1)* %out to i8 addrspace(1)*
  call void @llvm.memcpy.p1i8.p0i8.i32(i8 addrspace(1)* %8, i8* %1, i32 8, i32 4, i1 false)
  call void @llvm.dbg.value(metadata i8 %7, i64 0, metadata !5, metadata !DIExpression()), !dbg !6
  ret void
}

; CHECK-LABEL: @new(
; CHECK-NEXT: %old.pair = cmpxchg ptr %p, i32 0, i32 1 syncscope("workgroup") acq_rel acquire, align 4
; CHECK-NEXT: %old = extractvalue { i32, i1 } %old.pair, 0
; CHECK-NEXT: %wide = add i128 340282366920938463463374607431768211455, 18446744073709551616
; CHECK-NEXT: %v = fadd nnan <2 x half> splat (half 0xH3C00), <half 0xH4000, half undef>
; CHECK-NEXT: %tenth = fmul float 0x3FB99999A0000000, 5.000000e-01
define i32 @new(ptr noundef captures(none) %p) {
  %pair = cmpxchg weak ptr %p, i32 0, i32 1 syncscope("workgroup") release acquire, align 4
  %old = extractvalue { i32, i1 } %pair, 0
    #dbg_value(i32 %old, !5, !DIExpression(), !6)
  %wide = add i128 -1, 18446744073709551616
  %v = fadd nnan <2 x half> splat (half 1.0), <half 2.0, half poison>
  %tenth = fmul float 0x3FB99999A0000000, 0.5
  ret i32 %old
}

!opencl.kernels = !{!0}
!0 = !{void (%Node*, i32 addrspace(1)*)* @old, !1}
!1 = !{!"reqd_work_group_size", i32 8, i32 2, i32 1}
