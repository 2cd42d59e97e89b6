// RUN: kernelscope run %s --global 4 --arg out=zeros(16) | FileCheck %s
// RUN: kernelscope run %s -O0 --global 4 --arg out=zeros(16) | FileCheck %s
// CHECK: out = 0, 11, 10, -1, 0, 1, 2, 3, 4, 6, 6, 8, 1, 1, 12, 12

static int fall_through(int x) {
    int sum = 0;
    switch (x) {
    default: sum = -1; break;
    case 1: sum += 1;
    case 2: sum += 10;
    case 0:;
    }
    return sum;
}

// Duff's device enters a loop in the middle.
static int count(int n) {
    int steps = 0, rounds = (n + 1) / 2;
    if (!n) goto done;
    switch (n % 2) {
    case 0: do { steps++;
    case 1: steps++; } while (--rounds > 0);
    }
done:
    return steps;
}

kernel void test(global int *out) {
    int id = get_global_id(0), sum = 0, calls = 0;
    out[id] = fall_through(id);
    out[4 + id] = count(id);
    for (int i = 0;; i++) {
        if (i & 1) continue;
        sum += 2;
        if (i > id) break;
    }
    out[8 + id] = id == 2 ? ({ typeof(sum) copy = sum; copy; }) : sum + (id & 1) * 2;
    (void)((calls++, id > 1) && (calls += 11));
    out[12 + id] = calls;
}
