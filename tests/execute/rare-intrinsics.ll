; RUN: kernelscope run %s --global 1 --arg in=int:10,20,30,40 --arg 'out=int:zeros(36)' --compare | FileCheck %s
; RUN: kernelscope run %s --global 1 --arg in=int:10,20,30,40 --arg 'out=int:zeros(36)' --compare --cpu gfx1201 -O0 | FileCheck %s
; The expected values follow from LLVM's language reference and AMD's manuals.
target triple = "amdgcn-amd-amdhsa"

define internal void @put(ptr addrspace(1) %out, i32 %row, <4 x i32> %values) {
  %place = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %row
  store <4 x i32> %values, ptr addrspace(1) %place
  ret void
}

define internal <4 x i32> @four(i32 %a, i32 %b, i32 %c, i32 %d) {
  %1 = insertelement <4 x i32> poison, i32 %a, i32 0
  %2 = insertelement <4 x i32> %1, i32 %b, i32 1
  %3 = insertelement <4 x i32> %2, i32 %c, i32 2
  %4 = insertelement <4 x i32> %3, i32 %d, i32 3
  ret <4 x i32> %4
}

define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %tens = load <4 x i32>, ptr addrspace(1) %in
  %ten = extractelement <4 x i32> %tens, i32 0
  %steps = call <4 x i32> @llvm.stepvector.v4i32()
  %is_odd = trunc <4 x i32> %steps to <4 x i1>
  call void @llvm.amdgcn.sched.barrier(i32 0)
  call void @llvm.amdgcn.s.setprio(i16 1)

; CHECK: out = 40, 0, 1, 2,
  %spliced = call <4 x i32> @llvm.vector.splice.v4i32(<4 x i32> %tens, <4 x i32> %steps, i32 -1)
  call void @put(ptr addrspace(1) %out, i32 0, <4 x i32> %spliced)

; CHECK-SAME: 20, 40, 2, 3,
  %compressed = call <4 x i32> @llvm.experimental.vector.compress.v4i32(<4 x i32> %tens, <4 x i1> %is_odd, <4 x i32> %steps)
  call void @put(ptr addrspace(1) %out, i32 1, <4 x i32> %compressed)

; CHECK-SAME: 0, 10, 2, 20,
  %expanded = call <4 x i32> @llvm.masked.expandload.v4i32(ptr addrspace(1) %in, <4 x i1> %is_odd, <4 x i32> %steps)
  call void @put(ptr addrspace(1) %out, i32 2, <4 x i32> %expanded)

; CHECK-SAME: 30, 20, 40, 40,
  %halves = call { <2 x i32>, <2 x i32> } @llvm.vector.deinterleave2.v4i32(<4 x i32> %tens)
  %odds = extractvalue { <2 x i32>, <2 x i32> } %halves, 1
  %upper = call <2 x i32> @llvm.vector.extract.v2i32.v4i32(<4 x i32> %tens, i64 2)
  %woven = call <4 x i32> @llvm.vector.interleave2.v4i32(<2 x i32> %upper, <2 x i32> %odds)
  call void @put(ptr addrspace(1) %out, i32 3, <4 x i32> %woven)

; CHECK-SAME: 1, 40, -8, 2147483647,
  %leading = call i32 @llvm.experimental.cttz.elts.i32.v4i1(<4 x i1> %is_odd, i1 false)
  %last = call i32 @llvm.experimental.vector.extract.last.active.v4i32(<4 x i32> %tens, <4 x i1> %is_odd, i32 -1)
  %product = call i32 @llvm.smul.fix.i32(i32 %ten, i32 -3, i32 2)
  %capped = call i32 @llvm.sdiv.fix.sat.i32(i32 %ten, i32 1, i32 30)
  %scalars = call <4 x i32> @four(i32 %leading, i32 %last, i32 %product, i32 %capped)
  call void @put(ptr addrspace(1) %out, i32 4, <4 x i32> %scalars)

; CHECK-SAME: 8, 108, 458753, 65290,
  %mean = call i32 @llvm.amdgcn.lerp(i32 %ten, i32 5, i32 1)
  %masked = call i32 @llvm.amdgcn.msad.u8(i32 %ten, i32 2, i32 100)
  %high = call i32 @llvm.amdgcn.sad.hi.u8(i32 %ten, i32 3, i32 1)
  %picked = call i32 @llvm.amdgcn.perm(i32 %ten, i32 0, i32 202116356)
  %bytes = call <4 x i32> @four(i32 %mean, i32 %masked, i32 %high, i32 %picked)
  call void @put(ptr addrspace(1) %out, i32 5, <4 x i32> %bytes)

; CHECK-SAME: 10, 25, 0, 0,
  %wide = load i128, ptr addrspace(1) %in
  %ones = call i128 @llvm.ctpop.i128(i128 %wide)
  %doubled = shl i128 %wide, 1
  %zeros = call i128 @llvm.ctlz.i128(i128 %doubled, i1 false)
  %ones32 = trunc i128 %ones to i32
  %zeros32 = trunc i128 %zeros to i32
  %counts = call <4 x i32> @four(i32 %ones32, i32 %zeros32, i32 0, i32 0)
  call void @put(ptr addrspace(1) %out, i32 6, <4 x i32> %counts)

; CHECK-SAME: 20, 30, 40, 0, 40, 0, 1, 2
  %left = call <4 x i32> @llvm.vector.splice.left.v4i32(<4 x i32> %tens, <4 x i32> %steps, i32 1)
  call void @put(ptr addrspace(1) %out, i32 7, <4 x i32> %left)
  %right = call <4 x i32> @llvm.vector.splice.right.v4i32(<4 x i32> %tens, <4 x i32> %steps, i32 1)
  call void @put(ptr addrspace(1) %out, i32 8, <4 x i32> %right)
  ret void
}
