// Trigonometric functions and their inverses.

// 32 bits of 2 / pi, from bit `at` of the table on, and `word` words further.
static uint window(uint at, int word) {
    return amd_bitalign(two_over_pi[at / 32 + word], two_over_pi[at / 32 + word + 1], 31 - at % 32);
}

// Payne and Hanek's reduction, for a of 1/2 or more. It multiplies by just those bits of 2 / pi whose
// products are neither whole turns nor negligible.
static T reduce_large(T a, int *quadrant) {
    Bits hidden = (Bits)1 << (PRECISION - 1), digits = as_bits(a) & (hidden - 1) | hidden;
    uint at = (uint)(as_bits(a) >> (PRECISION - 1)) - (BIAS + PRECISION - 1) + 61;
#if DOUBLE
    ulong first = upsample(window(at, 0), window(at, 1)), second = upsample(window(at, 2), window(at, 3));
    ulong carried = mul_hi(digits, upsample(window(at, 4), window(at, 5))), low = digits * second + carried;
    ulong high = digits * first + mul_hi(digits, second) + (low < carried);
    *quadrant = (high + (1ul << 61)) >> 62;
    // The signed fraction of a quadrant, in parts that convert exactly.
    Pair fraction = quick_sum((T)((long)(high << 2) >> 13) * 0x1p-51, (T)(long)((high & 2047) << 42 | low >> 22) * 0x1p-104);
    fraction.y += (T)(int)(low & 0x3fffff) * 0x1p-126;
#else
    ulong low = (ulong)digits * window(at, 1) + mul_hi(digits, window(at, 2));
    uint high = digits * window(at, 0) + (uint)(low >> 32);
    *quadrant = (high + (1u << 29)) >> 30;
    Pair fraction = quick_sum((T)((int)(high << 2) >> 10) * 0x1p-22f, (T)((high & 255) << 16 | (uint)low >> 16) * 0x1p-46f);
    fraction.y += (T)((uint)low & 0xffff) * 0x1p-62f;
#endif
    Pair angle = pair_product(fraction, HALF_PI);
    return angle.x + angle.y;
}

// The angle between -pi/4 and pi/4 that is left of a magnitude after whole quadrants. Infinity gives NaN.
static T reduce(T a, int *quadrant) {
#if NATIVE_FMA
    if ((a >= PICK(0x1p17f, 0x1p30)) & (a < INF))
        return reduce_large(a, quadrant);
    T n = rint(a * (T)M_2_PI);
    *quadrant = (int)n;
    return fma(n, -HALF_PI_PARTS.z, fma(n, -HALF_PI_PARTS.y, fma(n, -HALF_PI_PARTS.x, a)));
#else
    if ((a > PI / 4) & (a < INF))
        return reduce_large(a, quadrant);
    *quadrant = 0;
    return a + (a - a);
#endif
}

// Like reduce, for a magnitude in half turns.
static T reduce_half_turns(T a, int *quadrant) {
    T turn = a - 2 * floor(a * (T)0.5), n = rint(2 * turn);
    *quadrant = (int)n;
    return times(2 * turn - n, HALF_PI);
}

static T reduced_sin(T r) {
    return mad(r * (r * r), sin_tail(r * r), r);
}

static T reduced_cos(T r) {
    return mad(r * r, mad(r * r, cos_tail(r * r), (T)-0.5), 1);
}

// The sine of r plus some quadrants.
static T turned_sin(T r, int quadrant) {
    T sine = reduced_sin(r), cosine = reduced_cos(r);
    return from_bits(as_bits(quadrant & 1 ? cosine : sine) ^ (Bits)(quadrant & 2) << (8 * sizeof(T) - 2));
}

static T turned_tan(T r, int quadrant) {
    T sine = reduced_sin(r), cosine = reduced_cos(r);
    return (quadrant & 1 ? -cosine : sine) / (quadrant & 1 ? sine : cosine);
}

// Gives an odd function's value at x from that at |x|.
static T odd(T at_magnitude, T x) {
    return from_bits(as_bits(at_magnitude) ^ as_bits(x) & as_bits(-(T)0));
}

static T soft_sin(T x) {
    int quadrant;
    T r = reduce(fabs(x), &quadrant);
    return odd(turned_sin(r, quadrant), x);
}

static T soft_cos(T x) {
    int quadrant;
    T r = reduce(fabs(x), &quadrant);
    return turned_sin(r, quadrant + 1);
}

static T soft_tan(T x) {
    int quadrant;
    T r = reduce(fabs(x), &quadrant);
    return odd(turned_tan(r, quadrant), x);
}

// Adding zero makes a zero positive.
static T soft_sinpi(T x) {
    int quadrant;
    T r = reduce_half_turns(fabs(x), &quadrant);
    return odd(turned_sin(r, quadrant) + 0, x);
}

static T soft_cospi(T x) {
    int quadrant;
    T r = reduce_half_turns(fabs(x), &quadrant);
    return turned_sin(r, quadrant + 1) + 0;
}

// Zeros and poles have the sign of the half turn that they lie in.
static T soft_tanpi(T x) {
    int quadrant;
    T r = reduce_half_turns(fabs(x), &quadrant), result = turned_tan(r, quadrant);
    return odd(r == 0 ? copysign(result, quadrant & 2 ? (T)-1 : (T)1) : result, x);
}

// asin(a) up to 1/2, and above that half of acos(a).
static T reduced_asin(T a) {
    T square = a > (T)0.5 ? mad(a, (T)-0.5, (T)0.5) : a * a, root = sqrt(square), r = a > (T)0.5 ? root : a;
    return mad(r * square, asin_tail(square), r);
}

// pi/2 - angle
static T complement(T angle) {
    return HALF_PI.x - (angle - HALF_PI.y);
}

static T soft_asin(T x) {
    T angle = reduced_asin(fabs(x));
    return copysign(fabs(x) > (T)0.5 ? complement(2 * angle) : angle, x);
}

static T soft_acos(T x) {
    T angle = reduced_asin(fabs(x)), steep = 2 * (x < 0 ? complement(angle) : angle);
    return fabs(x) > (T)0.5 ? steep : complement(copysign(angle, x));
}

// For a from 0 to 1.
static T reduced_atan(T a) {
    return mad(a * (a * a), atan_tail(a * a), a);
}

static T soft_atan(T x) {
    T a = fabs(x), inverse = 1 / a, angle = reduced_atan(a > 1 ? inverse : a);
    return copysign(a > 1 ? PI / 2 - angle : angle, x);
}

static T soft_atan2(T y, T x) {
    T a = fabs(x), b = fabs(y), angle = reduced_atan(fmin(a, b) / fmax(a, b));
    angle = a == b ? PI / 4 : angle;
    angle = b == 0 ? 0 : angle;
    angle = b > a ? PI / 2 - angle : angle;
    angle = signbit(x) ? PI - angle : angle;
    return isunordered(x, y) ? NAN : copysign(angle, y);
}

static T soft_asinpi(T x) {
    return asin(x) / PI;
}

static T soft_acospi(T x) {
    return acos(x) / PI;
}

static T soft_atanpi(T x) {
    return atan(x) / PI;
}

static T soft_atan2pi(T y, T x) {
    return atan2(y, x) / PI;
}
