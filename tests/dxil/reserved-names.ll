; RUN: not kernelscope compile %s --target dxil --kernel dx.op.unary.f32 2>&1 | FileCheck %s
; RUN: not kernelscope compile %s --target dxil --kernel reads 2>&1 | FileCheck %s --check-prefix=GLOBAL

; CHECK: :[[@LINE+1]]:{{.*}} error: DXIL keeps the name 'dx.op.unary.f32' for its own operations
define spir_kernel void @dx.op.unary.f32(ptr addrspace(1) %out, float %x) {
  %floor = call float @llvm.floor.f32(float %x)
  store float %floor, ptr addrspace(1) %out
  ret void
}

; GLOBAL: :[[@LINE+1]]:{{.*}} error: DXIL keeps the name 'dx.op.createHandle'
@dx.op.createHandle = internal addrspace(3) global i32 undef

define spir_kernel void @reads(ptr addrspace(1) %out) {
  %x = load volatile i32, ptr addrspace(3) @dx.op.createHandle
  store i32 %x, ptr addrspace(1) %out
  ret void
}
