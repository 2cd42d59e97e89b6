// What kernels take from GNU C. With --compare, the optimised IR and the simulator must agree with the interpreter.

#define SUM(first, ...) (first __VA_OPT__(+ add(__VA_ARGS__)))
#define NAMED(name, ...) name ## __VA_OPT__(_with_ ## __VA_ARGS__)
#define QUOTED(...) #__VA_OPT__(<__VA_ARGS__>)
#define NOTHING
#define THREE 3

int add(int a, int b) { return a + b; }

// RUN: kernelscope run %s --compare --kernel optional --global 1 --arg 'out=zeros(7)' | FileCheck %s --check-prefix=OPTIONAL
// OPTIONAL: out = 1, 6, 1, 10, 20, 1, 51{{$}}
kernel void optional(global int *out) {
    int tea = 10, tea_with_milk = 20;
    out[0] = SUM(1);
    out[1] = SUM(1, 2, THREE);
    out[2] = SUM(1, NOTHING);
    out[3] = NAMED(tea);
    out[4] = NAMED(tea, milk);
    out[5] = sizeof QUOTED();
    out[6] = QUOTED(THREE)[1];
}

#define LARGER(a, b) ({ __auto_type x = (a); const __auto_type y = (b); x > y ? x : y; })
#define FIND(list, wanted) ({                    \
    __label__ found, unused;                     \
    int at = 0;                                  \
    for (; at < 3; at++)                         \
        if (list[at] == (wanted)) goto found;    \
    at = -1;                                     \
    found: at;                                   \
})

// RUN: kernelscope run %s --compare --kernel hygienic --global 1 --arg in=5,7,1 --arg 'out=zeros(5)' | FileCheck %s --check-prefix=HYGIENIC
// HYGIENIC: out = 7.5, 8, 5, 2, -1{{$}}
kernel void hygienic(global int *in, global float *out) {
    struct { float2 pair; } original = {(float2)(7.5f, 2)};
    __auto_type copy = original;
    __auto_type next = in;
    out[0] = LARGER(LARGER(next[0], next[1]), copy.pair.x);
    out[1] = sizeof LARGER(1, 2L);
    out[2] = LARGER(*next++, 0);
    out[3] = FIND(in, FIND(in, 7));
    goto found;
    out[3] = 0;
found:
    out[4] = FIND(in, 9);
}

// RUN: kernelscope run %s --compare --cpu gfx803 --kernel sync --global 1 --arg word=12 --arg 'out=zeros(12)' | FileCheck %s --check-prefix=SYNC
// RUN: kernelscope run %s --compare --cpu gfx1100 --kernel sync --global 1 --arg word=12 --arg 'out=zeros(12)' | FileCheck %s --check-prefix=SYNC
// SYNC: word = 0{{$}}
// SYNC: out = 12, 10, 2, 3, -2, -2, 5, 0, 1, 9, 4, 1{{$}}
kernel void sync(global int *word, global int *out) {
    local ulong wide;
    out[0] = __sync_fetch_and_add(word, 3);
    out[1] = __sync_sub_and_fetch(word, 5);
    out[2] = __sync_and_and_fetch(word, 6);
    out[3] = __sync_or_and_fetch(word, 1);
    out[4] = __sync_nand_and_fetch(word, 5);
    out[5] = __sync_fetch_and_max(word, 5);
    out[6] = __sync_val_compare_and_swap(word, 5, 7);
    out[7] = __sync_bool_compare_and_swap(word, 5, 8);
    out[8] = __sync_bool_compare_and_swap(word, 7, 9);
    out[9] = __sync_lock_test_and_set(word, 1);
    __sync_lock_release(word);
    wide = 1UL << 32;
    out[10] = __sync_xor_and_fetch(&wide, 5UL << 32) >> 32;
    out[11] = __has_builtin(__sync_synchronize);
}
