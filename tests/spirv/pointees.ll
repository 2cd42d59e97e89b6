; RUN: kernelscope compile %s --target spirv -O0 | FileCheck %s
; Pointees flow through phis, null, calls and byte offsets. Only a real disagreement costs a cast.
target triple = "spir64"

%pair = type { i32, float }

; CHECK-LABEL: %through_a_phi = OpFunction
; CHECK: %p = OpFunctionParameter %_ptr_CrossWorkgroup_float
; CHECK-NOT: OpBitcast
; CHECK: %chosen = OpPhi %_ptr_CrossWorkgroup_float %null_ptr_CrossWorkgroup_float %{{.*}} %p %{{.*}}
; CHECK-NEXT: OpStore %chosen %float_1
define void @through_a_phi(ptr addrspace(1) %p, i1 %c) {
entry:
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %chosen = phi ptr addrspace(1) [ null, %entry ], [ %p, %other ]
  store float 1.0, ptr addrspace(1) %chosen
  ret void
}

; CHECK-LABEL: %through_a_call = OpFunction
; CHECK: %passed = OpFunctionParameter %_ptr_CrossWorkgroup_float
; CHECK-NOT: OpBitcast
; CHECK: OpFunctionCall %void %through_a_phi %passed %true
define void @through_a_call(ptr addrspace(1) %passed) {
  call void @through_a_phi(ptr addrspace(1) %passed, i1 true)
  ret void
}

; CHECK-LABEL: %byte_offset = OpFunction
; CHECK: %field = OpInBoundsAccessChain %_ptr_Function_float %slot %uint_1
define float @byte_offset() {
  %slot = alloca %pair
  %field = getelementptr inbounds i8, ptr %slot, i64 4
  %value = load float, ptr %field
  ret float %value
}

; The cast for a phi stands in the block that the pointer comes from.
; CHECK-LABEL: %disagreement = OpFunction
; CHECK: [[CAST:%.*]] = OpBitcast %_ptr_CrossWorkgroup_float %ints
; CHECK-NEXT: OpBranch %loop
; CHECK: %at = OpPhi %_ptr_CrossWorkgroup_float [[CAST]] %{{.*}} %next %loop
define void @disagreement(ptr addrspace(1) %ints, i1 %again) {
entry:
  store i32 0, ptr addrspace(1) %ints
  br label %loop
loop:
  %at = phi ptr addrspace(1) [ %ints, %entry ], [ %next, %loop ]
  store float 0.0, ptr addrspace(1) %at
  %next = getelementptr float, ptr addrspace(1) %at, i64 1
  br i1 %again, label %loop, label %done
done:
  ret void
}
