; RUN: not kernelscope compile %s --target dxil --kernel index 2>&1 | FileCheck %s --check-prefix=INDEX
; RUN: not kernelscope compile %s --target dxil --kernel result 2>&1 | FileCheck %s --check-prefix=RESULT
target triple = "dxilv1.2-pc-shadermodel6.2-compute"

define void @index() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %raw = call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding.raw(i32 0, i32 0, i32 1, i32 0, ptr null)
; INDEX: :[[@LINE+1]]:{{.*}} error: 'llvm.dx.resource.store.rawbuffer.raw' does not take or give these types
  call void @llvm.dx.resource.store.rawbuffer.raw(target("dx.RawBuffer", i8, 1, 0) %raw, i31 8, i32 poison, i32 1)
  ret void
}

define void @result() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
; RESULT: :[[@LINE+1]]:{{.*}} error: 'llvm.dx.asdouble.i32' does not take or give these types
  %x = call float @llvm.dx.asdouble.i32(i32 1, i32 2)
  ret void
}
