// Functions whose result is exact, or rounded correctly.

static T power_of_two(int n) {
    return from_bits((Bits)(n + BIAS) << (PRECISION - 1));
}

// x * 2^n for an x near 1, where n may go twice as far as an exponent. Only the second product rounds.
static T scale(T x, int n) {
#if NATIVE_LDEXP
    return ldexp(x, n);
#else
    return x * power_of_two(n >> 1) * power_of_two(n - (n >> 1));
#endif
}

static T soft_ldexp(T x, int n) {
    int total = exponent(x) + clamp(n, -4 * BIAS, 4 * BIAS);
    return scale(mantissa(x), clamp(total, -BIAS - PRECISION - 2, BIAS + 3));
}

// The sum in double is rounded to odd, so that rounding it again gives what rounding once would.
static float soft_fma(float a, float b, float c) {
    double product = (double)a * b, sum = product + c, c_part = sum - product;
    double error = (product - (sum - c_part)) + (c - c_part);
    long bits = as_long(sum), toward_zero = bits - ((as_long(error) ^ bits) < 0);
    return fabs(error) > 0 ? (float)as_double(toward_zero | 1) : (float)sum;
}

// Long division of finite magnitudes, where b is not zero. Gives the remainder, and the quotient's low bits.
static T divide(T a, T b, uint *quotient) {
    int steps = exponent(a) - exponent(b);
    *quotient = 0;
    if (a < b)
        return a;
    Bits hidden = (Bits)1 << (PRECISION - 1);
    Bits rest = as_bits(mantissa(a)) & (hidden - 1) | hidden, divisor = as_bits(mantissa(b)) & (hidden - 1) | hidden;
    uint bits = 0;
    do {
        bool fits = rest >= divisor;
        bits = bits << 1 | fits;
        rest = (fits ? rest - divisor : rest) << 1;
    } while (steps-- > 0);
    *quotient = bits;
    return ldexp((T)rest, exponent(b) - PRECISION - 1);
}

static bool has_remainder(T x, T y) {
    return (fabs(x) < INF) & (fabs(y) > 0);
}

static T soft_fmod(T x, T y) {
    uint quotient;
    return has_remainder(x, y) ? copysign(divide(fabs(x), fabs(y), &quotient), x) : NAN;
}

// Like divide, with the quotient rounded to the nearest even number.
static T divide_to_nearest(T a, T b, uint *quotient) {
    T rest = divide(a, b, quotient), other = b - rest;
    bool goes_up = (rest > other) | (rest == other) & *quotient & 1;
    *quotient += goes_up;
    return goes_up ? -other : rest;
}

static T soft_remainder(T x, T y) {
    uint quotient;
    return has_remainder(x, y) ? copysign((T)1, x) * divide_to_nearest(fabs(x), fabs(y), &quotient) : NAN;
}

static int soft_remquo_quo(T x, T y) {
    uint quotient = 0;
    if (has_remainder(x, y))
        divide_to_nearest(fabs(x), fabs(y), &quotient);
    int low = quotient & 127;
    return signbit(x) != signbit(y) ? -low : low;
}
