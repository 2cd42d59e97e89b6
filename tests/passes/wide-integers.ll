; RUN: kernelscope run %s --global 1 --arg 'out=ulong:zeros(12)' --arg a=0xfedcba9876543210 --arg b=0x0123456789abcdef | FileCheck %s
; The expected values are from Python's integers.
; CHECK: out = 2465395958572223728, 18446379693579700563, 18446744073709551613, 18446744073709551615, 16098466322459244945, 18446744073709187235, 2465395958572223727, 18446379693579700562, 0, 5247073869855161280, 2465395958572223727, 18446744073709551615
define spir_kernel void @wide(ptr addrspace(1) %out, i64 %a, i64 %b) {
  %x = sext i64 %a to i128
  %y = zext i64 %b to i128
  %product = mul i128 %x, %y
  %count = and i128 %y, 127
  %shifted = ashr i128 %product, %count
  %quotient = sdiv i128 %product, 1000000007
  %sum = add i128 %product, -18446744073709551617
  %raised = shl i128 %y, 70
  %odd = trunc i128 %product to i65
  %odd.less = sub i65 %odd, 1
  %odd.wide = sext i65 %odd.less to i128
  %1 = insertelement <6 x i128> poison, i128 %product, i32 0
  %2 = insertelement <6 x i128> %1, i128 %shifted, i32 1
  %3 = insertelement <6 x i128> %2, i128 %quotient, i32 2
  %4 = insertelement <6 x i128> %3, i128 %sum, i32 3
  %5 = insertelement <6 x i128> %4, i128 %raised, i32 4
  %6 = insertelement <6 x i128> %5, i128 %odd.wide, i32 5
  store <6 x i128> %6, ptr addrspace(1) %out, align 8
  ret void
}
