// A fence or an atomic orders memory only for the items in its scope.
// CLEAN-NOT: warning

// RUN: kernelscope run %s --kernel handover --arg 'parts=zeros(3)' --global 2 --local 1 -DFENCE=GROUP 2>&1 | FileCheck %s --check-prefix=HANDOVER
// RUN: kernelscope run %s --kernel handover --arg 'parts=zeros(3)' --global 2 --local 2 -DFENCE=ACQUIRE 2>&1 | FileCheck %s --check-prefix=HANDOVER
// RUN: kernelscope run %s --kernel handover --arg 'parts=zeros(3)' --global 2 --local 2 -DFENCE=GROUP 2>&1 | FileCheck %s --check-prefix=CLEAN
// RUN: kernelscope run %s --kernel handover --arg 'parts=zeros(3)' --global 2 --local 1 -DFENCE=DEVICE 2>&1 | FileCheck %s --check-prefix=CLEAN
#define GROUP mem_fence(CLK_GLOBAL_MEM_FENCE)
#define ACQUIRE read_mem_fence(CLK_GLOBAL_MEM_FENCE)
#define DEVICE atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device)
#ifdef FENCE
global int finished;

kernel void handover(global int *parts) {
    parts[get_global_id(0)] = 1;
    FENCE;
    if (atomic_inc(&finished) == 1) {
        FENCE;
        // HANDOVER: warning: data race: this reads offset 0 of 'parts'
        parts[2] = parts[0] + parts[1];
    }
}
#endif

// RUN: kernelscope run %s --kernel count --global 2 --local 1 2>&1 | FileCheck %s --check-prefix=COUNT
// RUN: kernelscope run %s --kernel count --global 2 --local 2 2>&1 | FileCheck %s --check-prefix=CLEAN
kernel void count(global atomic_int *total) {
    // COUNT: warning: data race: this writes offset 0 of 'total'
    // COUNT: note: {{.*}} writes it here, and the scope of the atomics does not cover both
    atomic_fetch_add_explicit(total, 1, memory_order_relaxed, memory_scope_work_group);
}

// RUN: kernelscope run %s --kernel swap --global 2 --local 2 --arg bad=1 2>&1 | FileCheck %s --check-prefix=SWAP
// RUN: kernelscope run %s --kernel swap --global 2 --local 2 --arg bad=0 2>&1 | FileCheck %s --check-prefix=CLEAN
kernel void swap(global int *pair, int bad) {
    int id = get_local_id(0), other = pair[1 - id];
    if (bad) sub_group_barrier(CLK_LOCAL_MEM_FENCE); else sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
    // SWAP: warning: data race: this writes offset 0 of 'pair'
    pair[id] = other;
}
