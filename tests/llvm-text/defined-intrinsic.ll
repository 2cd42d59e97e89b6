; RUN: not kernelscope compile %s --target ir 2>&1 | FileCheck %s
; CHECK: :[[@LINE+1]]:{{.*}} error: a name that starts with 'llvm.' is an intrinsic's
define i32 @llvm.amdgcn.printf.buffer(i32 %x) {
  ret i32 %x
}
