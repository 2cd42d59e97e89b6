; RUN: not kernelscope compile %s --target ir 2>&1 | FileCheck %s
; CHECK: :[[@LINE+1]]:{{.*}} error: the data layout says 'E'
target datalayout = "E-i64:64"
