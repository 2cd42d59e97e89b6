; RUN: kernelscope run %s --compare --global 1 --arg out=long:zeros --arg wide=-5000000000 | FileCheck %s
; An integer of 33 to 63 bits has garbage above it, which an extension must replace.

; CHECK: out = 281469976710656, -5000000000, -15000000000
target triple = "amdgcn-amd-amdhsa"

define { i48, i32 } @wrap(i48 %number) noinline {
  %pair = insertvalue { i48, i32 } zeroinitializer, i48 %number, 0
  ret { i48, i32 } %pair
}

define amdgpu_kernel void @extend(ptr addrspace(1) %out, i64 %wide) {
  %number = trunc i64 %wide to i48
  %pair = call { i48, i32 } @wrap(i48 %number)
  %back = extractvalue { i48, i32 } %pair, 0
  %unsigned = zext i48 %back to i64
  %signed = sext i48 %back to i64
  %second = getelementptr i64, ptr addrspace(1) %out, i32 1
  store i64 %unsigned, ptr addrspace(1) %out
  store i64 %signed, ptr addrspace(1) %second
  %triple = mul i64 %signed, 3
  %third = getelementptr i64, ptr addrspace(1) %out, i32 2
  store i64 %triple, ptr addrspace(1) %third
  ret void
}
