// The results that "Edge Case Behavior" in the OpenCL C specification prescribes, to the bit and the sign of zero.
// The interpreter has its own maths, and the simulator runs the library's. A wrong row prints its line and its place.

// RUN: kernelscope run %s --global 1 -DT=float | FileCheck %s --implicit-check-not=wrong
// RUN: kernelscope run %s --global 1 -DT=double | FileCheck %s --implicit-check-not=wrong
// RUN: kernelscope run %s --global 1 -DT=half | FileCheck %s --implicit-check-not=wrong
// RUN: kernelscope run %s --global 1 -DT=float --target amdgpu --cpu gfx803 | FileCheck %s --implicit-check-not=wrong
// RUN: kernelscope run %s --global 1 -DT=double --target amdgpu --cpu gfx900 | FileCheck %s --implicit-check-not=wrong
// RUN: kernelscope run %s --global 1 -DT=half --target amdgpu --cpu gfx1100 | FileCheck %s --implicit-check-not=wrong
// CHECK: done

#define INF INFINITY
#define PASTE(a, b) a##b
#define VECTOR(scalar, lanes) PASTE(scalar, lanes)

// Each row is the expected result, and then x and y.
#define EXPECT(result, ...) {                                                           \
    static constant T rows[][3] = {__VA_ARGS__};                                        \
    _Pragma("nounroll") for (int row = 0; row < sizeof rows / sizeof *rows; row++) {    \
        T expected = rows[row][0], x = rows[row][1], y = rows[row][2], whole;           \
        int n;                                                                          \
        T actual = result;                                                              \
        if (isnan(expected) ? !isnan(actual) : actual != expected || signbit(actual) != signbit(expected)) \
            printf("wrong: line %d, row %d\n", __LINE__, row);                          \
    }                                                                                   \
}

kernel void edges(void) {
    EXPECT(acospi(x), {0, 1}, {NAN, 1.5}, {NAN, -1.5})
    EXPECT(asinpi(x), {0, 0}, {-0.0, -0.0}, {NAN, 1.5})
    EXPECT(atanpi(x), {0, 0}, {-0.0, -0.0}, {0.5, INF}, {-0.5, -INF})
    EXPECT(atan2pi(x, y), {1, 0, -0.0}, {-1, -0.0, -0.0}, {0, 0, 0}, {-0.0, -0.0, 0}, {1, 0, -3}, {-1, -0.0, -3},
           {0, 0, 3}, {-0.0, -0.0, 3}, {-0.5, -3, 0}, {-0.5, -3, -0.0}, {0.5, 3, 0}, {0.5, 3, -0.0}, {1, 3, -INF},
           {-1, -3, -INF}, {0, 3, INF}, {-0.0, -3, INF}, {0.5, INF, 3}, {-0.5, -INF, -3}, {0.75, INF, -INF},
           {-0.75, -INF, -INF}, {0.25, INF, INF}, {-0.25, -INF, INF})
    EXPECT(cospi(x), {1, 0}, {1, -0.0}, {0, 0.5}, {0, 1.5}, {0, -0.5}, {0, -1.5}, {0, 1000.5}, {NAN, INF}, {NAN, -INF})
    EXPECT(sinpi(x), {0, 0}, {-0.0, -0.0}, {0, 1}, {0, 2}, {-0.0, -1}, {-0.0, -2}, {0, 60000}, {NAN, INF})
    EXPECT(tanpi(x), {0, 0}, {-0.0, -0.0}, {0, 2}, {-0.0, -2}, {-0.0, 1}, {0, -1}, {INF, 0.5}, {-INF, 1.5},
           {-INF, -0.5}, {INF, -1.5}, {NAN, -INF})

    EXPECT(ceil(x), {-0.0, -0.75})
    EXPECT(rint(x), {-0.0, -0.5}, {2, 2.5})
    EXPECT(round(x), {-0.0, -0.25}, {-3, -2.5})
    EXPECT(trunc(x), {-0.0, -0.75})
    EXPECT(fract(x, &whole), {0, 0}, {-0.0, -0.0}, {0, INF}, {-0.0, -INF}, {NAN, NAN}, {0, -2})
    EXPECT((fract(x, &whole), whole), {0, 0}, {-0.0, -0.0}, {INF, INF}, {-INF, -INF}, {NAN, NAN})
    EXPECT(fract(x, &whole) < 1, {1, -0x1p-24}, {1, -0x1p-60})
    EXPECT(modf(x, &whole), {0, INF}, {-0.0, -INF}, {-0.0, -2}, {NAN, NAN})
    EXPECT(frexp(x, &n), {INF, INF}, {-INF, -INF}, {NAN, NAN}, {-0.0, -0.0})
    EXPECT((frexp(x, &n), n), {0, INF}, {0, -INF}, {0, NAN}, {0, 0})
    EXPECT(logb(x), {-INF, 0}, {INF, -INF}, {NAN, NAN}, {-24, 0x1p-24})
    EXPECT(nextafter(x, y) != 0 && !isnormal(nextafter(x, y)), {1, -0.0, 1}, {1, 0, -1})
    EXPECT(sign(nextafter(x, y)), {1, -0.0, 1}, {-1, 0, -1}, {-0.0, 0, -0.0})

    EXPECT(fdim(x, y), {NAN, 1, NAN}, {NAN, NAN, 1}, {0, INF, INF})
    EXPECT(fmod(x, y), {NAN, 0, NAN}, {-0.0, -0.0, 1}, {3, 3, INF}, {NAN, INF, 3}, {-0.0, -4, 2})
    EXPECT(remquo(x, y, &n), {NAN, INF, 1}, {NAN, 1, 0}, {NAN, NAN, 1}, {NAN, 1, NAN}, {-0.0, -4, 2}, {3, 3, INF})
    EXPECT((remquo(x, y, &n), n), {0, INF, 1}, {0, 1, 0}, {0, NAN, 1}, {0, 1, NAN}, {-4, 7, -2}, {104, 1000, 1})
    EXPECT((lgamma_r(x, &n), n), {0, 0}, {0, -0.0}, {0, -3}, {-1, -0.5}, {1, -1.5})

    EXPECT(exp10(x), {0, -INF}, {INF, INF}, {1, -0.0})
    EXPECT(pow(x, y), {INF, 0, -INF}, {INF, -0.0, -INF}, {1, 1, NAN}, {1, NAN, 0}, {1, -1, INF}, {-INF, -0.0, -3},
           {-0.0, -INF, -3}, {NAN, -2, 0.5}, {INF, -INF, 0.5})
    EXPECT(pown(x, (int)y), {1, 0, 0}, {1, NAN, 0}, {1, INF, 0}, {INF, 0, -3}, {-INF, -0.0, -3}, {INF, -0.0, -2},
           {0, -0.0, 2}, {-0.0, -0.0, 3}, {0, 0, 3})
    EXPECT(powr(x, y), {1, 3, 0}, {1, 3, -0.0}, {INF, -0.0, -3}, {INF, -0.0, -INF}, {0, -0.0, 3}, {1, 1, 7},
           {NAN, -1, 2}, {NAN, 0, 0}, {NAN, -0.0, -0.0}, {NAN, INF, 0}, {NAN, 1, INF}, {NAN, 1, -INF}, {NAN, 1, NAN},
           {NAN, NAN, 0})
    EXPECT(rootn(x, (int)y), {INF, 0, -3}, {-INF, -0.0, -3}, {INF, -0.0, -2}, {0, -0.0, 2}, {-0.0, -0.0, 3},
           {NAN, -4, 2}, {NAN, 1, 0}, {NAN, -INF, 2})

    EXPECT(normalize((VECTOR(T, 2))(x, y)).x, {0, 0, 0}, {-0.0, -0.0, 0}, {NAN, 1, NAN}, {NAN, INF, NAN},
           {-1, -INF, 3}, {-0.0, -3, INF})
    EXPECT(hypot(x, y), {INF, NAN, -INF}, {3, -3, 0})
    printf("done\n");
}
