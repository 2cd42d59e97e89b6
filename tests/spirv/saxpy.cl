// RUN: kernelscope compile %s --target spirv | FileCheck %s
// A plain kernel keeps its names, and declares only the capabilities that it uses.

// CHECK: ; Version: 1.2
// CHECK: OpCapability Addresses
// CHECK-NEXT: OpCapability Kernel
// CHECK-NEXT: OpCapability Int64
// CHECK-NEXT: %std = OpExtInstImport "OpenCL.std"
// CHECK-NEXT: OpMemoryModel Physical64 OpenCL
// CHECK-NEXT: OpEntryPoint Kernel %saxpy "saxpy" %GlobalInvocationId
// CHECK: %y = OpFunctionParameter %_ptr_CrossWorkgroup_float
// CHECK: %i = OpCompositeExtract %ulong %{{.*}} 0
// CHECK-NOT: OpBitcast
// CHECK: OpExtInst %float %std mad %a
kernel void saxpy(global float *y, global const float *x, float a) {
    size_t i = get_global_id(0);
    y[i] = a * x[i] + y[i];
}
