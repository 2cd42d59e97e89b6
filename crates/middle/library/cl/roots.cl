// Square roots, from the hardware's estimates. Tiny arguments are scaled up first, since those flush subnormals.

// About 22 bits of 1 / sqrt(x). Zero gives infinity, and infinity zero.
static double estimate_rsqrt(double x) {
#if FINE_HARDWARE
    return __builtin_amdgcn_rsq(x);
#else
    int half_exponent = exponent(x) >> 1;
    float reduced = mantissa(x) * (1 + (exponent(x) & 1));
    return (1 / sqrt(reduced)) * power_of_two(-half_exponent);
#endif
}

// Rounded correctly.
static T soft_sqrt(T x) {
#if DOUBLE
    bool is_tiny = x < 0x1p-767;
    T scaled = x * (is_tiny ? 0x1p256 : 1), estimate = estimate_rsqrt(scaled);
    // One step of Goldschmidt's iteration, and two of Newton's.
    T root = scaled * estimate, half_inverse = estimate * 0.5, error = fma(-half_inverse, root, 0.5);
    root = fma(root, error, root);
    half_inverse = fma(half_inverse, error, half_inverse);
    root = fma(fma(-root, root, scaled), half_inverse, root);
    root = fma(fma(-root, root, scaled), half_inverse, root);
    root *= is_tiny ? 0x1p-128 : 1;
#else
    bool is_tiny = x < 0x1p-64f;
    T scaled = x * (is_tiny ? 0x1p96f : 1), estimate = native_sqrt(scaled);
    T below = from_bits(as_bits(estimate) - 1), above = from_bits(as_bits(estimate) + 1);
#if NATIVE_FMA
    bool is_high = fma(-below, estimate, scaled) <= 0, is_low = fma(-above, estimate, scaled) > 0;
#else
    // Halves of 12 bits have exact products.
    T high = from_bits(as_bits(estimate) & ~0xfff), low = estimate - high;
    T rest = scaled - high * high - 2 * high * low - low * low;
    bool is_high = rest <= (below - estimate) * estimate, is_low = rest > (above - estimate) * estimate;
#endif
    T root = (is_low ? above : is_high ? below : estimate) * (is_tiny ? 0x1p-48f : 1);
#endif
    return (x == 0) | (x == INF) ? x : root;
}

// Within the 3 ULP that OpenCL allows a float.
static float coarse_sqrt(float x) {
    bool is_tiny = x < FLT_MIN;
    return ldexp(native_sqrt(ldexp(x, is_tiny ? 32 : 0)), is_tiny ? -16 : 0);
}

static T soft_rsqrt(T x) {
#if DOUBLE
    T estimate = estimate_rsqrt(x), error = fma(-x * estimate, estimate, 1);
    T refined = fma(estimate * error, fma(error, 0.375, 0.5), estimate);
    return (x == 0) | (x == INF) ? estimate : refined;
#elif FINE_HARDWARE
    bool is_tiny = x < FLT_MIN;
    return ldexp(native_rsqrt(ldexp(x, is_tiny ? 32 : 0)), is_tiny ? 16 : 0);
#else
    return 1 / sqrt(x);
#endif
}

static T soft_hypot(T x, T y) {
    int shift = exponent(fmax(fabs(x), fabs(y)));
    T a = ldexp(x, -shift), b = ldexp(y, -shift);
    T square = mad(a, a, b * b);
#if FINE_HARDWARE && !DOUBLE
    T length = ldexp(native_sqrt(square), shift);
#else
    T length = ldexp(sqrt(square), shift);
#endif
    return isinf(x) | isinf(y) ? INF : length;
}
