// RUN: kernelscope compile %s --target spirv | FileCheck %s --check-prefix=SPIRV
// RUN: kernelscope compile %s --target hsail | FileCheck %s --check-prefix=HSAIL
// RUN: kernelscope compile %s --target dxil | FileCheck %s --check-prefix=DXIL
// RUN: kernelscope compile %s --target amdgpu | FileCheck %s --check-prefix=AMD
// The `half_` functions promise 8192 ULP. SPIR-V and HSAIL promise nothing of their native ones.

// SPIRV: half_exp2 %x
// SPIRV: half_sqrt
// SPIRV: half_recip
// SPIRV: native_log2
// HSAIL-NOT: {{nexp2|nsqrt}}
// HSAIL: {{[[:space:]]}}sqrt_f32
// HSAIL-NEXT: div_f32
// HSAIL-NEXT: nlog2_f32
// DXIL: ; Exp
// DXIL-NEXT: ; Sqrt
// AMD: v_exp_f32
// AMD-NOT: {{v_fma|v_mad|v_div|v_ldexp}}
// AMD: v_sqrt_f32
// AMD-NOT: {{v_fma|v_mad|v_div|v_ldexp}}
// AMD: v_rcp_f32
// AMD-NOT: {{v_fma|v_mad|v_div|v_ldexp}}
// AMD: v_log_f32
kernel void chain(global float *out, float x) { *out = native_log2(half_recip(half_sqrt(half_exp2(x)))); }
