// RUN: kernelscope run %s --compare --cpu gfx900 --kernel divide --global 2 --arg 'x=-123456789012345,987654321098765' | FileCheck %s --check-prefix=DIVIDE
// RUN: kernelscope run %s --compare --cpu gfx600 --kernel divide --global 2 --arg 'x=-123456789012345,987654321098765' | FileCheck %s --check-prefix=DIVIDE
// DIVIDE: x = -1234567890123, 9876543210987{{$}}
// DIVIDE: rest = 271, 765{{$}}
kernel void divide(global long *x, global ulong *rest) {
    int i = get_global_id(0);
    rest[i] = (ulong)x[i] % 1000;
    x[i] /= 100;
}

// A scalar leaves the loop by two exits, and each lane keeps the one of its own last turn.
// RUN: kernelscope run %s --compare --cpu gfx900 --kernel two_exits --global 4 --arg in=10,20,30 --arg n=3 | FileCheck %s --check-prefix=EXITS
// EXITS: out = 0, 10, 20, 30{{$}}
kernel void two_exits(global int *out, const global int *in, int n) {
    int id = get_global_id(0), last = 0;
    for (int i = 0; i != n; i++) {
        if (i == id)
            break;
        last = in[i];
    }
    out[id] = last;
}
