// RUN: kernelscope compile %s --target spirv -DSIZE=16 | FileCheck %s --check-prefix=SPIRV
// RUN: kernelscope compile %s --target dxil -DSIZE=16 | FileCheck %s --check-prefix=DXIL
// RUN: kernelscope run %s -DSIZE=16 --global 1 --arg p=0 | FileCheck %s --check-prefix=SIXTEEN
// RUN: kernelscope run %s -DSIZE=64 --global 1 --arg p=0 --target amdgpu --cpu gfx1100 | FileCheck %s --check-prefix=WIDE
// RUN: not kernelscope compile %s --target amdgpu -DSIZE=16 2>&1 | FileCheck %s --check-prefix=REFUSED
// RUN: not kernelscope compile %s --target hsail -DSIZE=16 2>&1 | FileCheck %s --check-prefix=REFUSED
// RUN: kernelscope compile %s --target hsail -DSIZE=16 -DBLIND 2>&1 | FileCheck %s --check-prefix=BLIND

// SPIRV: OpExecutionMode %k SubgroupSize 16
// DXIL: ; k: cs_6_6
// DXIL: [[LANES:![0-9]+]] = !{i32 16}
// DXIL: i32 11, [[LANES]]}
// SIXTEEN: p = 16
// WIDE: p = 64
// REFUSED: error: 'intel_reqd_sub_group_size' asks for sub-groups of 16
// BLIND: warning: 'intel_reqd_sub_group_size' asks for sub-groups of 16
kernel __attribute__((intel_reqd_sub_group_size(SIZE))) void k(global uint *p) {
#ifndef BLIND
    *p = get_max_sub_group_size();
#endif
}
