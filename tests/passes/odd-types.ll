; Types that no OpenCL C kernel has. The expected values are worked out from the language reference.

; A slot that holds an `i1` at one time keeps a whole byte at another.
; RUN: kernelscope run %s --compare --kernel reused_slot --global 1 --arg 'out=uint:zeros(1)' --arg a=200 | FileCheck %s --check-prefix=SLOT
; SLOT: out = 200{{$}}
define spir_kernel void @reused_slot(ptr addrspace(1) %out, i32 %a) {
  %slot = alloca i8
  %byte = trunc i32 %a to i8
  store i8 %byte, ptr %slot
  %again = load i8, ptr %slot
  store i1 true, ptr %slot
  %word = zext i8 %again to i32
  store i32 %word, ptr addrspace(1) %out
  ret void
}

; RUN: kernelscope run %s --compare --kernel one_lane --global 1 --arg 'out=uint:zeros(2)' --arg a=3 | FileCheck %s --check-prefix=LANE
; LANE: out = 5, 0{{$}}
define spir_kernel void @one_lane(ptr addrspace(1) %out, i32 %a) {
  %vector = bitcast i32 %a to <1 x i32>
  %is_three = icmp eq <1 x i32> %vector, <i32 3>
  %chosen = select <1 x i1> %is_three, <1 x i32> <i32 5>, <1 x i32> <i32 6>
  %bits = bitcast <1 x i32> %chosen to float
  store float %bits, ptr addrspace(1) %out
  %narrow = trunc <1 x i32> %vector to <1 x i16>
  %less = call <1 x i16> @llvm.usub.sat.v1i16(<1 x i16> %narrow, <1 x i16> <i16 7>)
  %wide = zext <1 x i16> %less to <1 x i32>
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store <1 x i32> %wide, ptr addrspace(1) %second
  ret void
}

; RUN: kernelscope run %s --compare --kernel wide --global 1 --arg 'out=long:zeros(4)' --arg a=-2 --arg b=5 | FileCheck %s --check-prefix=WIDE
; WIDE: out = -10, -1, 5, 0{{$}}
define spir_kernel void @wide(ptr addrspace(1) %out, i64 %a, i64 %b) {
  %x = sext i64 %a to i128
  %y = zext i64 %b to i128
  %product = mul i128 %x, %y
  %same = bitcast i128 %product to i128
  %is_less = icmp slt i128 %same, %y
  %least = select i1 %is_less, i128 %same, i128 %y
  store i128 %least, ptr addrspace(1) %out
  %odd = zext i64 %b to i96
  %same.odd = bitcast i96 %odd to i96
  %rest = urem i96 %same.odd, 7
  %second = getelementptr i128, ptr addrspace(1) %out, i32 1
  store i96 %rest, ptr addrspace(1) %second
  ret void
}
