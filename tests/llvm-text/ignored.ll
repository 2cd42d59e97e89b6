; RUN: kernelscope compile %s --target ir 2>&1 | FileCheck %s --implicit-check-not=warning:
; RUN: kernelscope compile %s --target ir -w 2>&1 | FileCheck %s --check-prefix=QUIET
; RUN: not kernelscope compile %s --target ir -Werror
; Whatever could change results or resources, and is not followed, is named once.
target triple = "spir64"

; QUIET-NOT: warning
; CHECK: warning: the metadata '!absolute_symbol' is ignored
@fixed = addrspace(3) global i32 undef, !absolute_symbol !0

; CHECK: warning: the keyword 'amdgpu_gfx' is ignored
; CHECK: warning: the parameter attribute 'nest' is ignored
define amdgpu_gfx void @callee(ptr nest noundef %p) nounwind {
  ret void
}

; CHECK: warning: the metadata '!max_global_work_dim' is ignored
define spir_kernel void @k(ptr addrspace(1) %p, float %x) #0 !max_global_work_dim !0 !vec_type_hint !0 {
entry:
; CHECK: warning: the metadata '!spirv.Decorations' is ignored
  %rounded = fptosi float %x to i32, !spirv.Decorations !0
  %again = fptoui float %x to i32, !spirv.Decorations !0
  store i32 %rounded, ptr addrspace(1) %p, !tbaa !0
  br label %loop
loop:
  br i1 undef, label %loop, label %done, !llvm.loop !1
done:
  ret void
}

; CHECK: warning: the attribute 'strictfp' is ignored
; CHECK: warning: the attribute 'made-up' is ignored
attributes #0 = { strictfp optnone noinline "made-up"="1" "no-trapping-math"="true" }

; CHECK: warning: the metadata '!spirv.ExecutionMode' is ignored
!spirv.ExecutionMode = !{!0}
!llvm.ident = !{!0}
!llvm.module.flags = !{!4}
!0 = !{i32 1}
!1 = distinct !{!1, !2, !3}
!2 = !{!"llvm.loop.mustprogress"}
; CHECK: warning: the loop hint 'llvm.loop.pipeline.disable' is ignored
!3 = !{!"llvm.loop.pipeline.disable", i1 true}
; CHECK: warning: the module flag 'amdhsa_code_object_version' is ignored
!4 = !{i32 1, !"amdhsa_code_object_version", i32 400}
; CHECK: warning: the attribute 'optnone' is ignored; use -O0
