// RUN: kernelscope compile %s --target amdgpu | FileCheck %s --check-prefix=CODE
// RUN: kernelscope run %s --compare --kernel turn --global 2 --arg x=1,1e9 | FileCheck %s --check-prefix=TURN
// RUN: kernelscope run %s --compare --kernel changed --global 2 --arg out=zeros --arg in=3,4 | FileCheck %s --check-prefix=CHANGED

// A large angle is reduced once, for both.
// CODE-LABEL: turn:
// CODE: two_over_pi@rel32@lo
// CODE-NOT: two_over_pi@rel32@lo
// CODE: s_endpgm
// TURN: x = 1.3817{{[0-9]*}}, 1.3837
kernel void turn(global float *x) {
    float angle = x[get_local_id(0)];
    x[get_local_id(0)] = sin(angle) + cos(angle);
}

// The same condition and the same load, but of memory that has changed.
// CHANGED: out = 1, 405
kernel void changed(global int *out, global int *in) {
    int id = get_local_id(0), before = 0, after = 1;
    if (id & 1)
        before = in[id];
    out[id] = in[id & 1] += 1;
    if (id & 1)
        after = in[id];
    out[id] = 100 * before + after;
}
