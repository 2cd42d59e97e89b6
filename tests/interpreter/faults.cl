// Each fault has a kernel that shows it with bad=1, and is its own correct twin with bad=0.

// RUN: not kernelscope run %s -O0 --kernel bounds --global 4 --arg 'a=zeros(4)' --arg bad=1 2>&1 | FileCheck %s --check-prefix=BOUNDS
// RUN: kernelscope run %s -O0 --kernel bounds --global 4 --arg 'a=zeros(4)' --arg bad=0 2>&1 | FileCheck %s --check-prefix=CLEAN
kernel void bounds(global int *a, int bad) {
  a[get_global_id(0) + bad] = 1;
  // BOUNDS: faults.cl:[[@LINE-1]]:{{.*}} error: out of bounds: this writes 4 bytes at offset 16 of 'a', which has 16 bytes
  // BOUNDS: note: in work-item 3
}

// RUN: not kernelscope run %s -O0 --kernel private_bounds --global 1 --arg bad=1 2>&1 | FileCheck %s --check-prefix=PRIVATE
// RUN: kernelscope run %s -O0 --kernel private_bounds --global 1 --arg bad=0 2>&1 | FileCheck %s --check-prefix=CLEAN
kernel void private_bounds(global int *a, int bad) {
  int small[2] = {1, 2}, other[2] = {3, 4};
  // PRIVATE: error: out of bounds: this reads 4 bytes at offset 512 of 'small'
  *a = small[128 * bad] + other[bad];
}

// RUN: kernelscope run %s -O0 --kernel alignment --global 1 --arg 'a=zeros(4)' --arg bad=1 2>&1 | FileCheck %s --check-prefix=ALIGN
// RUN: kernelscope run %s -O0 --kernel alignment --global 1 --arg 'a=zeros(4)' --arg bad=0 2>&1 | FileCheck %s --check-prefix=CLEAN
kernel void alignment(global int *a, int bad) {
  // ALIGN: warning: misaligned: offset 2 of 'a' is not a multiple of 4
  *(global int *)((global char *)a + 2 * bad) = 1;
}

// RUN: kernelscope run %s -O0 --kernel uninitialised --global 1 --arg bad=1 2>&1 | FileCheck %s --check-prefix=UNSET
// RUN: kernelscope run %s -O0 --kernel uninitialised --global 1 --arg bad=0 2>&1 | FileCheck %s --check-prefix=CLEAN
kernel void uninitialised(global int *a, int bad) {
  int x[2];
  x[0] = 0;
  // UNSET: faults.cl:[[@LINE+1]]:{{.*}} warning: an uninitialised value decides this branch
  if (x[bad]) a[0] = 1;
  // UNSET: faults.cl:[[@LINE+1]]:{{.*}} warning: an uninitialised value is used as an address
  a[x[bad]] = 2;
  // UNSET: faults.cl:[[@LINE+1]]:{{.*}} warning: an uninitialised value is written to the results
  a[0] = x[bad];
  // Bits that are masked off were never used.
  a[0] = x[1] & 0;
}

// RUN: kernelscope run %s --kernel race --global 8 --arg bad=1 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: kernelscope run %s --kernel race --global 8 --arg bad=0 2>&1 | FileCheck %s --check-prefix=CLEAN
kernel void race(global int *a, int bad) {
  local int shared[8];
  int id = get_local_id(0);
  shared[id] = id;
  if (!bad) barrier(CLK_LOCAL_MEM_FENCE);
  // RACE: warning: data race: this writes offset 16 of 'shared'
  // RACE: note: work-item 3 reads it here, with no barrier in between
  a[id] = shared[7 - id];
}

// RUN: kernelscope run %s --kernel groups --global 2 --local 1 --arg bad=1 2>&1 | FileCheck %s --check-prefix=GROUPS
// RUN: kernelscope run %s --kernel groups --global 2 --local 1 --arg bad=0 2>&1 | FileCheck %s --check-prefix=CLEAN
kernel void groups(global int *a, int bad) {
  barrier(CLK_GLOBAL_MEM_FENCE);
  // GROUPS: warning: data race: this reads offset 0 of 'a'
  if (bad) *a += 1; else atomic_inc(a);
}

// RUN: kernelscope run %s --kernel divergent --global 8 --arg bad=1 2>&1 | FileCheck %s --check-prefix=BARRIER
// RUN: kernelscope run %s --kernel divergent --global 8 --arg bad=0 2>&1 | FileCheck %s --check-prefix=CLEAN
kernel void divergent(global int *a, int bad) {
  // BARRIER: faults.cl:[[@LINE+2]]:{{.*}} warning: only some work-items of the group reach this barrier
  // BARRIER: note: work-item 0 reaches it, but work-item 7 does not
  if (get_local_id(0) < 8 - bad) barrier(CLK_LOCAL_MEM_FENCE);
  a[get_local_id(0)] = 1;
}

// RUN: not kernelscope run %s --kernel endless --global 1 --budget 10000 --arg bad=1 2>&1 | FileCheck %s --check-prefix=BUDGET
// RUN: kernelscope run %s --kernel endless --global 1 --budget 10000 --arg bad=0 2>&1 | FileCheck %s --check-prefix=CLEAN
kernel void endless(global uint *a, int bad) {
  // BUDGET: error: the run is over its budget of 10000 instructions
  for (uint i = bad; i != 10; i += 2) *a += i;
}

// A lock orders what it guards, and an item that waits for it lets the others run.
// RUN: kernelscope run %s --kernel locked --global 4 --local 2 --arg 'a=0,0' 2>&1 | FileCheck %s --check-prefix=CLEAN
kernel void locked(volatile global int *a) {
  while (atomic_cmpxchg(a, 0, 1)) {}
  a[1]++;
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device);
  atomic_xchg(a, 0);
}

// CLEAN-NOT: {{warning|error}}
// CLEAN: a =
