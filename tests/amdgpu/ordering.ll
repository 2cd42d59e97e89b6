; RUN: kernelscope compile %s --target amdgpu --cpu gfx803 | FileCheck %s --check-prefixes=CHECK,GFX8
; RUN: kernelscope compile %s --target amdgpu --cpu gfx942 | FileCheck %s --check-prefixes=CHECK,GFX942
; RUN: kernelscope compile %s --target amdgpu --cpu gfx1100 | FileCheck %s --check-prefixes=CHECK,GFX11
; RUN: kernelscope compile %s --target amdgpu --cpu gfx1200 | FileCheck %s --check-prefixes=CHECK,GFX12
target triple = "amdgcn-amd-amdhsa"

; The write-back is waited for, though no store is unfinished.
; CHECK-LABEL: release:
; GFX942: buffer_wbl2 sc0 sc1
; GFX942-NEXT: s_waitcnt vmcnt(0)
; GFX942: global_store_dword {{.*}} sc0 sc1
; GFX12: global_wb scope:SCOPE_SYS
; GFX12-NEXT: s_wait_storecnt 0x0
; GFX12: global_store_b32 {{.*}} scope:SCOPE_SYS
define amdgpu_kernel void @release(ptr addrspace(1) %flag) {
  store atomic i32 1, ptr addrspace(1) %flag release, align 4
  ret void
}

; CHECK-LABEL: acquire:
; GFX8: flat_load_dword {{.*}} glc
; GFX8-NEXT: s_waitcnt vmcnt(0)
; GFX8-NEXT: buffer_wbinvl1_vol
; GFX942: global_load_dword {{.*}} off sc1
; GFX942-NEXT: s_waitcnt vmcnt(0)
; GFX942-NEXT: buffer_inv sc1
; GFX11: global_load_b32 {{.*}} glc{{$}}
; GFX11-NEXT: s_waitcnt vmcnt(0)
; GFX11-NEXT: buffer_gl1_inv
; GFX11-NEXT: buffer_gl0_inv
; GFX12: global_load_b32 {{.*}} scope:SCOPE_DEV
; GFX12-NEXT: s_wait_loadcnt 0x0
; GFX12-NEXT: global_inv scope:SCOPE_DEV
define i32 @acquire(ptr addrspace(1) %flag) {
  %seen = load atomic i32, ptr addrspace(1) %flag syncscope("agent") acquire, align 4
  ret i32 %seen
}

; CHECK-LABEL: volatile_store:
; GFX8: flat_store_dword
; GFX8: flat_store_dword
; GFX8-NEXT: s_waitcnt vmcnt(0)
; GFX942: global_store_dword {{.*}} sc0 sc1
; GFX942-NEXT: s_waitcnt vmcnt(0)
; GFX11: global_store_b32 {{.*}} dlc
; GFX11-NEXT: s_waitcnt_vscnt null, 0x0
; GFX12: global_store_b32
; GFX12-NEXT: s_wait_storecnt 0x0
; GFX12-NEXT: global_store_b32 {{.*}} scope:SCOPE_SYS
; GFX12-NEXT: s_wait_storecnt 0x0
define void @volatile_store(ptr addrspace(1) %plain, ptr addrspace(1) %watched, i32 %value) {
  store i32 %value, ptr addrspace(1) %plain
  store volatile i32 %value, ptr addrspace(1) %watched
  ret void
}

; The store must not overtake the scalar load of the same word.
; CHECK-LABEL: overwrite:
; CHECK: s_load_{{dword|b32}} s
; CHECK-NOT: _store_
; CHECK: {{lgkmcnt\(0\)|s_wait_kmcnt 0x0}}
; CHECK: _store_
define amdgpu_kernel void @overwrite(ptr addrspace(1) %word, ptr addrspace(1) %old) {
  %value = load i32, ptr addrspace(1) %word
  store i32 5, ptr addrspace(1) %word
  store i32 %value, ptr addrspace(1) %old
  ret void
}

; CHECK-LABEL: generic:
; GFX8: s_mov_b32 m0, -1
; CHECK: flat_load
define i32 @generic(ptr %anywhere) {
  %value = load i32, ptr %anywhere
  ret i32 %value
}

; CHECK-LABEL: beyond_the_device:
; CHECK: _atomic_xor
; CHECK: ds_xor
; CHECK: _atomic_cmpswap
define void @beyond_the_device(ptr addrspace(1) %word, ptr addrspace(3) %local) {
  %device = atomicrmw xor ptr addrspace(1) %word, i32 1 syncscope("agent") monotonic
  %group = atomicrmw xor ptr addrspace(3) %local, i32 1 monotonic
  %system = atomicrmw xor ptr addrspace(1) %word, i32 2 monotonic
  ret void
}
