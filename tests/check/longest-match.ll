; As in POSIX, the longest match wins, and within it the longest for each variable from left to right.

; RUN: echo 'load i16 from i16, abcd; v10 v1 v1, 5 aaa-aa' | FileCheck %s
; CHECK: load [[TYPE:i1|i16]]
; CHECK-SAME: from [[TYPE]],
; CHECK-SAME: [[FIRST:a|ab]][[SECOND:c|bcd]][[THIRD:d*]];
; CHECK-SAME: [[REGISTER:v[0-9]+]] [[REGISTER]],
; CHECK-SAME: [[RUN_OF:a+]]{{a*}}-[[RUN_OF]]{{$}}

; RUN: echo 'abcd ab c d' | FileCheck %s --check-prefix=PIECES
; PIECES: [[A:a|ab]][[B:c|bcd]][[C:d*]]
; PIECES-SAME: {{^}} [[A]] [[B]] [[C]]{{$}}

; The next check starts after all that the longest alternative took.
; RUN: echo 'i32' | not FileCheck %s --check-prefix=TAKEN
; TAKEN: {{i3|i32}}
; TAKEN-SAME: 2
