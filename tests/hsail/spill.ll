; RUN: kernelscope compile %s --target hsail -O0 | FileCheck %s
; More is live than 128 $c registers and 2,048 slots hold.
target triple = "spir64"

; CHECK-LABEL: function &doubles(
; CHECK: spill_u64 %__spill.d{{[0-9]+}};
; CHECK-NOT: $d1024
; CHECK: st_spill_u64
; CHECK-NOT: $d1024
; CHECK: ld_spill_u64
define void @doubles(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  %all = load <1100 x double>, ptr addrspace(1) %from, align 8
  store <1100 x double> %all, ptr addrspace(1) %to, align 8
  ret void
}

; CHECK-LABEL: function &conditions(
; CHECK-NOT: $c128
; CHECK: cvt_u32_b1 $s0, $c0;
; CHECK-NEXT: st_spill_u32 $s0, [[[SLOT:%__spill.c[0-9]+]]];
; CHECK: ld_spill_u32 $s0, [[[SLOT]]];
; CHECK-NEXT: cvt_b1_u32 $c0, $s0;
define <140 x i32> @conditions(<140 x i32> %a) {
  %is_zero = icmp eq <140 x i32> %a, zeroinitializer
  %chosen = select <140 x i1> %is_zero, <140 x i32> splat (i32 7), <140 x i32> %a
  ret <140 x i32> %chosen
}
