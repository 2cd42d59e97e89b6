// More values, and more masks of waiting lanes, than there are registers, alive through many blocks.
#define FOUR(f, n) f(n##0) f(n##1) f(n##2) f(n##3)
#define SIXTEEN(f, n) FOUR(f, n##0) FOUR(f, n##1) FOUR(f, n##2) FOUR(f, n##3)
#define SIXTY_FOUR(f, n) SIXTEEN(f, n##0) SIXTEEN(f, n##1) SIXTEEN(f, n##2) SIXTEEN(f, n##3)
#define MANY(f) SIXTY_FOUR(f, 1) SIXTY_FOUR(f, 2)
#define MORE(f) MANY(f) SIXTY_FOUR(f, 3) SIXTY_FOUR(f, 4) SIXTY_FOUR(f, 5)

// RUN: kernelscope run %s --compare --cpu gfx900 --kernel values --global 4 --arg in=1,2,3,4 --arg n=3 | FileCheck %s --check-prefix=VALUES
// RUN: kernelscope run %s --compare --cpu gfx1100 --kernel values --global 4 --arg in=1,2,3,4 --arg n=3 | FileCheck %s --check-prefix=VALUES
// VALUES: out = 3869540352, 1153958434, 380970756, 400530214
#define LOAD(i) uint v##i = in[(id + i) & 3] * i, s##i = n * i;
#define USE(i) x = x * 3 + v##i + s##i;
kernel void values(global uint *out, const volatile global uint *in, int n) {
    uint id = get_global_id(0), x = 0;
    MORE(LOAD)
    for (int turn = 0; turn < n; turn++) {
        if (id & turn)
            x += in[turn];
        MORE(USE)
        if (x & 1)
            x += in[0];
    }
    out[id] = x;
}

// RUN: kernelscope run %s --compare --cpu gfx900 --kernel masks --global 4 --arg in=1001,2330,7,2012 --arg n=3 | FileCheck %s --check-prefix=MASKS
// RUN: kernelscope run %s --compare --cpu gfx1200 --kernel masks --global 4 --arg in=1001,2330,7,2012 --arg n=3 | FileCheck %s --check-prefix=MASKS
// MASKS: out = 2353087700, 22929530, 2835218688, 1774154156
#define LEAVE(i) if (in[id] + turn == i) goto label##i;
#define ARRIVE(i) label##i: x = x * 3 + in[id];
kernel void masks(global uint *out, const volatile global uint *in, int n) {
    uint id = get_global_id(0), x = 0;
    for (int turn = 0; turn < n; turn++) {
        MANY(LEAVE)
        MANY(ARRIVE)
    }
    out[id] = x;
}
