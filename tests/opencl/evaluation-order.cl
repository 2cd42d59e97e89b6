// RUN: kernelscope run %s --global 1 --arg out=zeros(7) --compare | FileCheck %s
// C leaves the order open, but programs that draw random numbers rely on clang's.
// CHECK: out = 21, -37, 11, 1, 2, 0, 12

typedef struct { int count; } Tally;

static float next(int *count) { return ++*count; }
static int bump(int *count) { return ++*count; }
static Tally tally(int *count) { return (Tally){bump(count)}; }
static int digits(Tally tens, int ones) { return 10 * tens.count + ones; }
static float grow(float *total) { return *total += 2; }
static global int *doubled(global int *pointer, int *count) { *count *= 2; return pointer; }

kernel void test(global int *out) {
    int count = 0;
    out[0] = next(&count) + next(&count) * 10;
    out[1] = next(&count) - next(&count) * 10;
    // A compound assignment reads its place last.
    float total = -1;
    total += grow(&total) * 10;
    out[2] = total;
    Tally tallies[2] = {0};
    count = 0;
    tallies[count] = tally(&count);
    out[3] = tallies[0].count;
    out[4] = bump(&count) + doubled(out, &count) - out;
    out[5] = tallies[1].count;
    out[6] = digits(tallies[1] = tallies[0], bump(&tallies[1].count));
}
