; LLVM's pointers have no types, and SPIR-V's must. Here one
; pointer is used for a float and for an atomic integer, and
; meets null in a select. Each use gets the cast that it needs.

target triple = "spir64-unknown-unknown"

define spir_kernel void @claim(ptr addrspace(1) %cell, ptr addrspace(1) %out) {
  %value = load float, ptr addrspace(1) %cell
  %bits = bitcast float %value to i32
  %pair = cmpxchg ptr addrspace(1) %cell, i32 %bits, i32 0 monotonic monotonic
  %won = extractvalue { i32, i1 } %pair, 1
  %owner = select i1 %won, ptr addrspace(1) %cell, ptr addrspace(1) null
  store ptr addrspace(1) %owner, ptr addrspace(1) %out
  ret void
}
