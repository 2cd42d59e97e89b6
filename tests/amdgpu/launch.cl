// RUN: kernelscope compile %s --target amdgpu --cpu gfx803 | FileCheck %s --check-prefixes=CHECK,GFX8
// RUN: kernelscope compile %s --target amdgpu --cpu gfx942 | FileCheck %s --check-prefixes=CHECK,GFX942
// RUN: kernelscope compile %s --target amdgpu --cpu gfx1100 | FileCheck %s --check-prefixes=CHECK,PADDED
// RUN: kernelscope compile %s --target amdgpu --cpu gfx1101 | FileCheck %s --check-prefixes=CHECK,PLAIN
// RUN: kernelscope compile %s --target amdgpu --cpu gfx1200 | FileCheck %s --check-prefixes=CHECK,GFX12
// RUN: kernelscope run %s --compare --cpu gfx1100 --kernel own_group --global 2 --local 1 --arg out=zeros | FileCheck %s --check-prefix=VALUES

// CHECK-LABEL: own_group:
// PADDED: .amdhsa_user_sgpr_count 15
// PLAIN: .amdhsa_user_sgpr_count 2
// VALUES: out = 7, 8
kernel void own_group(global int *out) { out[get_group_id(0)] = get_group_id(0) + 7; }

__attribute__((noinline)) int row(void) { return get_group_id(1); }

// CHECK-LABEL: callees_group:
// GFX12: .amdhsa_system_sgpr_workgroup_id_y 1
kernel void callees_group(global int *out, local long16 *tile) { *out = row(); }

// CHECK-LABEL: stop:
// GFX8: s_load_dwordx2 {{.*}}, 0xc8
// CHECK: s_trap 2
kernel void stop(void) { __builtin_trap(); }

// GFX942: .fill 256, 4, 0xbf800000
// GFX942: .agpr_count: 0
// GFX12: .workgroup_processor_mode: 1
// CHECK: .pointee_align: 128
// GFX8: .value_kind: hidden_queue_ptr
