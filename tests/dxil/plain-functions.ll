; With no kernel, each exported function becomes a shader, and one that cannot does not stop the others.
; RUN: kernelscope compile %s --target dxil 2>&1 | FileCheck %s --implicit-check-not=@helper

; CHECK: warning: 'swap' is left out of the DXIL
; CHECK: it takes a pointer to private memory

; CHECK: define void @halve()
; CHECK: @dx.op.cbufferLoadLegacy
; CHECK: fmul float {{.*}}, 5.000000e-01
; CHECK: @dx.op.rawBufferStore
define float @halve(float %x) {
  %half = call float @helper(float %x)
  ret float %half
}

define internal float @helper(float %x) {
  %half = fmul float %x, 0.5
  ret float %half
}

define void @swap(ptr %p) {
  store i32 0, ptr %p
  ret void
}

; CHECK: define void @clear()
; CHECK: @dx.op.rawBufferStore
define void @clear(ptr addrspace(1) %p) {
  store i32 0, ptr addrspace(1) %p
  ret void
}
