// RUN: not kernelscope compile %s -cl-std=CL2.0 --target ir -DWRONG 2>&1 | FileCheck %s --check-prefix=WRONG --implicit-check-not=error: --implicit-check-not=warning:
// RUN: kernelscope compile %s -cl-std=CL2.0 --target ir | FileCheck %s

struct Queue { int size; atomic_uint heads[2]; };

// A plain read of an atomic object is atomic, so it stays in its loop.
// CHECK-LABEL: @spin(
// CHECK:       load atomic i32, {{.*}} seq_cst
kernel void spin(global struct Queue *queue) {
    while (!queue->heads[1]) {}
}

// CHECK-LABEL: @legacy(
// CHECK:       atomicrmw add ptr addrspace(1) %word, i32 1 seq_cst
// CHECK:       fence seq_cst
// CHECK:       store atomic i32 0, ptr addrspace(1) %word release
kernel void legacy(global int *word) {
    __sync_fetch_and_add(word, 1);
    __sync_synchronize();
    __sync_lock_release(word);
}

#ifdef WRONG
// WRONG: error: unknown type name 'atomic_char'
global atomic_char small;

kernel void wrong(global struct Queue *queue, global atomic_int *flag, const global int *fixed) {
    int own = 0;
    // WRONG: error: 'atomic_inc' needs a pointer to global or local memory, not '__private int *'
    atomic_inc(&own);
    // WRONG: error: an operator cannot change an object of type '__global atomic_uint'; use 'atomic_store'
    queue->heads[0]++;
    // WRONG: error: an operator cannot change an object of type '__global atomic_int'
    *flag = 1;
    // WRONG: error: 'atomic_store_explicit' takes a memory order, and 'atomic_store' takes none
    atomic_store(flag, 1, memory_order_release);
    // WRONG: error: 'atomic_load_explicit' takes a memory order
    atomic_load_explicit(flag);
    // WRONG: warning: invalid memory order: an atomic that only reads cannot release
    atomic_load_explicit(flag, memory_order_release);
    // WRONG: warning: invalid memory order: an atomic that only writes cannot acquire
    atomic_store_explicit(flag, 1, memory_order_acq_rel);
    // WRONG: warning: invalid memory order: an atomic that only reads cannot release
    atomic_compare_exchange_weak_explicit(flag, &own, 1, memory_order_release, memory_order_release);
    atomic_compare_exchange_weak_explicit(flag, &own, 1, memory_order_release, memory_order_relaxed);
    // WRONG: warning: 'atomic_add' writes through 'const __global int *', which discards qualifiers
    atomic_add(fixed, 1);
}
#endif
