// Exponentials, logarithms and powers.

// Splits x into n log(2) + r, and gives exp(r) - 1.
static T reduced_expm1(Pair x, T n) {
    T high = mad(n, -LN2.x, x.x), low = mad(n, -LN2.y, x.y), r = high + low;
    return high + mad(r * r, exp_tail(r), low);
}

// 2^(x.x + x.y), where x.x is within the range of exponents.
static float hardware_exp2(float2 x) {
    float n = rint(x.x);
    return ldexp(native_exp2((x.x - n) + x.y), (int)n);
}

// The result, or what becomes of it when the natural logarithm x is out of range.
static T within_range(T result, T x) {
    result = x > PICK(90, 711) ? INF : result;
    return x < PICK(-105, -747) ? 0 : result;
}

// The low part does not count where the high one is out of range.
static T exp_of_pair(Pair x) {
#if FINE_HARDWARE && !DOUBLE
    return within_range(hardware_exp2(pair_product(x, LOG2E)), x.x);
#else
    T n = rint(x.x * LOG2E.x);
    return within_range(scale(1 + reduced_expm1(x, n), (int)n), x.x);
#endif
}

static T soft_exp(T x) {
#if FINE_HARDWARE && !DOUBLE
    return within_range(hardware_exp2(pair_scaled(LOG2E, x)), x);
#else
    return exp_of_pair((Pair)(x, -(T)0));
#endif
}

static T soft_exp2(T x) {
#if FINE_HARDWARE && !DOUBLE
    bool is_tiny = x < -126;
    return ldexp(native_exp2(x + (is_tiny ? 64.0f : 0)), is_tiny ? -64 : 0);
#else
    T n = rint(x), r = times(x - n, FULL_LN2);
    return within_range(scale(1 + mad(r * r, exp_tail(r), r), (int)n), x * FULL_LN2.x);
#endif
}

static T soft_exp10(T x) {
    return exp_of_pair(pair_scaled(LN10, x));
}

static T soft_expm1(T x) {
    T n = rint(x * LOG2E.x), fraction = reduced_expm1((Pair)(x, 0), n);
    // Half of the result is computed, since 2^n alone may overflow.
    T power = power_of_two((int)n - 1), result = 2 * mad(power, fraction, power - (T)0.5);
    result = n == 0 ? fraction : result;
    result = x > PICK(89, 710) ? INF : result;
    result = x < -40 ? -1 : result;
    return x == 0 ? x : result;
}

// Splits a positive x into m 2^n, with m between sqrt(1/2) and sqrt(2). Gives m - 1, and n.
static Pair split_for_log(T x) {
    T m = mantissa(x);
    bool is_low = m < (T)M_SQRT1_2;
    return (Pair)((is_low ? m + m : m) - 1, (T)(exponent(x) - is_low));
}

// log(1 + f) - f, by the series of 2 atanh(s) with s = f / (2 + f).
static T log_correction(T f) {
    T s = f / (2 + f), square = s * s, half_square = (T)0.5 * f * f;
    return mad(s, mad(square, mad(square, log_tail(square), TWO_THIRDS.x), half_square), -half_square);
}

// The logarithm, or what it is for zero, infinity, NaN or a negative x.
static T with_log_limits(T result, T x) {
    result = x == INF ? x : result;
    result = x < 0 ? NAN : result;
    return x == 0 ? -INF : result;
}

// log(x) + extra, for a tiny extra.
static T log_plus(T x, T extra) {
    Pair split = split_for_log(x);
    return with_log_limits(mad(split.y, LN2.x, split.x + (log_correction(split.x) + mad(split.y, LN2.y, extra))), x);
}

// The logarithm to another base, given those of e and 2.
static T log_in_base(T x, Pair of_e, Pair of_two) {
    Pair split = split_for_log(x), leading = pair_scaled(of_e, split.x);
    T rest = mad(log_correction(split.x), of_e.x, mad(split.y, of_two.y, leading.y));
    return with_log_limits(mad(split.y, of_two.x, leading.x + rest), x);
}

static T soft_log2(T x) {
#if FINE_HARDWARE && !DOUBLE
    bool is_tiny = x < FLT_MIN;
    return native_log2(ldexp(x, is_tiny ? 32 : 0)) - (is_tiny ? 32.0f : 0);
#else
    return log_in_base(x, LOG2E, (Pair)(1, 0));
#endif
}

static T soft_log(T x) {
#if FINE_HARDWARE && !DOUBLE
    return times(log2(x), FULL_LN2);
#else
    return log_plus(x, -(T)0);
#endif
}

static T soft_log10(T x) {
#if FINE_HARDWARE && !DOUBLE
    return times(log2(x), LOG10_2);
#else
    return log_in_base(x, LOG10E, LOG10_2);
#endif
}

static T soft_log1p(T x) {
    Pair sum = exact_sum(1, x);
    T result = log_plus(sum.x, sum.y / sum.x);
    return fabs(x) < PICK(0x1p-24f, 0x1p-53) ? x : result;
}

// The logarithm of a positive, finite x, with the extra bits that a power of it needs.
static Pair log_as_pair(T x) {
    Pair split = split_for_log(x);
    Pair s = pair_quotient((Pair)(split.x, 0), quick_sum(2, split.x));
    T square = s.x * s.x;
#if DOUBLE
    Pair cube = pair_product(pair_product(s, s), s);
    Pair rest = pair_product(cube, quick_sum(TWO_THIRDS.x, mad(square, log_tail(square), TWO_THIRDS.y)));
    Pair series = pair_sum(s + s, rest);
#else
    T rest = square * mad(s.x, mad(square, log_tail(square), 2.0f / 3), 2 * s.y);
    Pair series = quick_sum(2 * s.x, mad(2, s.y, rest));
#endif
    Pair sum = quick_sum(split.y * LN2.x, series.x);
    return quick_sum(sum.x, mad(split.y, LN2.y, sum.y + series.y));
}

// The logarithm of a magnitude, whose high part may be infinite.
static Pair log_of_magnitude(T x) {
    Pair result = log_as_pair(fabs(x));
    T high = fabs(x) == INF ? INF : result.x;
    return (Pair)(x == 0 ? -INF : high, result.y);
}

static T soft_powr(T x, T y) {
    T result = exp_of_pair(pair_scaled(log_of_magnitude(x), y));
    return x < 0 ? NAN : result;
}

static T soft_pow(T x, T y) {
    T result = exp_of_pair(pair_scaled(log_of_magnitude(x), y));
    bool is_whole = trunc(y) == y, is_odd = is_whole & (trunc(y * (T)0.5) != y * (T)0.5);
    result = (fabs(x) == 1) & (is_whole | (x > 0)) | (y == 0) ? 1 : result;
    result = is_odd ? copysign(result, x) : result;
    return (x < 0) & (x > -INF) & !is_whole ? NAN : result;
}

// Exactly, though a float holds only 24 bits.
static Pair integer_as_pair(int n) {
    return PICK(quick_sum(n & ~255, n & 255), (Pair)(n, 0));
}

static T soft_pown(T x, int n) {
    T result = exp_of_pair(pair_product(log_of_magnitude(x), integer_as_pair(n)));
    result = n & 1 ? copysign(result, x) : result;
    return n == 0 ? 1 : result;
}

static T soft_rootn(T x, int n) {
    T result = exp_of_pair(pair_quotient(log_of_magnitude(x), integer_as_pair(n)));
    result = n & 1 ? copysign(result, x) : result;
    return (n == 0) | (x < 0) & ~n & 1 ? NAN : result;
}

// An estimate for the mantissa, and a step of Newton's method.
static T soft_cbrt(T x) {
    int third = (exponent(x) + 3 * 512) / 3 - 512;
    T m = fabs(mantissa(x)) * (1 << (exponent(x) - 3 * third)), root = exp2(log2(m) * ((T)1 / 3));
    Pair square = exact_product(root, root);
    root -= mad(square.y, root, product_less(square.x, root, m)) / (3 * square.x);
    return (x == 0) | isinf(x) ? x : copysign(root * power_of_two(third), x);
}

// exp(|x|) / 2, which is finite for longer than exp(|x|).
static T half_exp(T x) {
    Pair reduced = exact_sum(fabs(x), -FULL_LN2.x);
    return exp_of_pair((Pair)(reduced.x, reduced.y - FULL_LN2.y));
}

static T soft_sinh(T x) {
    if (fabs(x) > 20)
        return copysign(half_exp(x), x);
    T grown = expm1(fabs(x));
    return fabs(x) < 0x1p-30f ? x : copysign((T)0.5 * (grown + grown / (grown + 1)), x);
}

static T soft_cosh(T x) {
    T larger = half_exp(x);
    return fabs(x) < 0x1p-30f ? 1 : larger + (T)0.25 / larger;
}

static T soft_tanh(T x) {
    T grown = expm1(2 * fabs(x)), result = grown / (grown + 2);
    return copysign(fabs(x) > 20 ? 1 : result, x);
}

// Beyond it, 1 is lost beside a number's square.
#define HUGE PICK(0x1p13f, 0x1p28)

static T soft_asinh(T x) {
    T a = fabs(x), argument = a + a * a / (1 + sqrt(mad(a, a, 1)));
    return copysign(log1p(a > HUGE ? a - 1 : argument) + (a > HUGE ? (T)M_LN2 : 0), x);
}

static T soft_acosh(T x) {
    T above = x - 1, argument = above + sqrt(mad(above, above, 2 * above));
    T result = log1p(x > HUGE ? above : argument) + (x > HUGE ? (T)M_LN2 : 0);
    return x < 1 ? NAN : result;
}

static T soft_atanh(T x) {
    T a = fabs(x), result = (T)0.5 * log1p(2 * a / (1 - a));
    return a > 1 ? NAN : copysign(result, x);
}
