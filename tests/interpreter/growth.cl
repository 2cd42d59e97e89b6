// An argument of no stated size grows, and the run says so at the access that needed it.

// RUN: kernelscope run %s --kernel shifted --global 4 2>&1 | FileCheck %s --check-prefix=SHIFTED --implicit-check-not=warning
// RUN: kernelscope run %s --kernel shifted --global 4 --target amdgpu 2>&1 | FileCheck %s --check-prefix=SHIFTED --implicit-check-not=warning
// RUN: kernelscope run %s --kernel shifted --global 4 --compare 2>&1 | FileCheck %s --check-prefix=SHIFTED --implicit-check-not=warning
kernel void shifted(global int *out, global int *fits, const global int *in) {
  size_t id = get_global_id(0);
  // SHIFTED-DAG: growth.cl:[[@LINE+1]]:{{.*}} warning: 'in' has no stated size, and grew from 4 to 16 elements
  fits[id] = in[3 * id];
  // SHIFTED-DAG: growth.cl:[[@LINE+1]]:{{.*}} warning: 'out' has no stated size, and grew from 4 to 16 elements
  out[id + 1] = 1;
  // SHIFTED-DAG: fits = 0, 3, 6, 9{{$}}
}

// RUN: kernelscope run %s --kernel scratch --global 4 --arg 'out=zeros(4)' 2>&1 | FileCheck %s --check-prefix=LOCAL
// RUN: not kernelscope run %s --kernel scratch --global 4 --arg tile=16 2>&1 | FileCheck %s --check-prefix=STATED
// RUN: kernelscope run %s --kernel scratch --global 4 --arg tile=20 2>&1 | FileCheck %s --check-prefix=ENOUGH --implicit-check-not=warning
kernel void scratch(global int *out, local volatile int *tile) {
  size_t id = get_local_id(0);
  // LOCAL: growth.cl:[[@LINE+2]]:{{.*}} warning: 'tile' has no stated size, and grew from 16 to 64 bytes
  // STATED: error: out of bounds
  tile[id + 1] = id;
  // ENOUGH: out = 0, 1, 2, 3{{$}}
  out[id] = tile[id + 1];
}
