// RUN: kernelscope compile %s --target spirv -cl-std=CL2.0 | FileCheck %s
// RUN: kernelscope compile %s --target hsail -cl-std=CL2.0 | FileCheck %s --check-prefix=HSAIL
// RUN: kernelscope compile %s --target dxil -cl-std=CL2.0 | FileCheck %s --check-prefix=DXIL
// This pointer's address space is only known while the kernel runs.

// CHECK: OpCapability GenericPointer
// CHECK: OpPtrCastToGeneric %_ptr_Generic_uint
// CHECK: OpGenericCastToPtrExplicit %_ptr_Workgroup_uint %either Workgroup

// HSAIL: stof_group_u64_u32
// HSAIL: st_align(4)_u32 1,
// HSAIL: segmentp_group_b1_u64

// DXIL-DAG: @dx.op.rawBufferStore.i32(i32 140, %dx.types.Handle %out, i32 0, i32 undef, i32 1,
// DXIL-DAG: store i32 1, i32 addrspace(3)*
kernel void choose(global int *out, local int *scratch, int near) {
    int *either = near ? (int *)scratch : (int *)out;
    *either = 1;
    out[1] = to_local(either) != 0;
}

// Here it is known, so the test goes away.
// CHECK-LABEL: %known = OpFunction
// CHECK-NOT: Generic
// CHECK: OpFunctionEnd
kernel void known(global int *out, int i) { to_global((int *)out)[i] = 2; }
