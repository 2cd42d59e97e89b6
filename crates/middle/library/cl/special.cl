// The error function and the gamma function.

static T soft_erfc(T x) {
    T a = fabs(x) > 28 ? 28 : fabs(x);
    // Half of the exponent goes on each side, so that a subnormal result is rounded only once.
    T root = exp_of_pair(exact_product(a, a * (T)-0.5));
    T result = erfc_scaled((a - 3) / (a + 3)) / mad(2, a, 1) * root * root;
    result = a < 0x1p-60f ? 1 : result;
    return x < 0 ? 2 - result : result;
}

static T soft_erf(T x) {
    if (fabs(x) < 1)
        return mad(x, erf_tail(x * x), x);
    return copysign(1 - erfc(fabs(x)), x);
}

// Stirling's series, for z of 8 or more.
static Pair log_gamma_of_large(Pair z) {
    Pair logarithm = log_as_pair(z.x);
    logarithm.y += z.y / z.x;
    Pair leading = pair_sum(pair_product(pair_sum(z, (Pair)(-0.5f, 0)), logarithm), -z);
    T inverse = 1 / z.x;
    return pair_sum(leading, quick_sum(HALF_LOG_2PI.x, mad(inverse, stirling_tail(inverse * inverse), HALF_LOG_2PI.y)));
}

// log |gamma(x)|, away from poles and overflow. Small arguments are shifted up, and very negative ones reflected.
static Pair log_gamma(T x) {
    bool is_reflected = x < -8;
    Pair z = (Pair)(is_reflected ? -x : x, 0), divisor = (Pair)(is_reflected ? x * sinpi(x) / PI : 1, 0);
    for (T shift = 1; z.x < 8; shift++) {
        divisor = pair_product(divisor, z);
        z = exact_sum(x, shift);
    }
    Pair large = log_gamma_of_large(z), logarithm = log_as_pair(fabs(divisor.x));
    logarithm.y += divisor.y / divisor.x;
    return pair_sum(is_reflected ? -large : large, -logarithm);
}

// Below it, gamma(x) is 1 / x.
#define NEAR_ZERO PICK(0x1p-26f, 0x1p-56)

static T soft_tgamma(T x) {
    T whole = floor(x), result = exp_of_pair(log_gamma(x));
    result = (x < 0) & (floor(whole * (T)0.5) != whole * (T)0.5) ? -result : result;
    result = x > 200 ? INF : result;
    result = (x < 0) & (whole == x) ? NAN : result;
    return fabs(x) < NEAR_ZERO ? 1 / x : result;
}

static T soft_lgamma(T x) {
    T logarithm = log(fabs(x)), result = log_gamma(x).x;
    result = x > 0x1p60f ? x * (logarithm - 1) : result;
    result = fabs(x) < NEAR_ZERO ? -logarithm : result;
    result = (x == 1) | (x == 2) ? 0 : result;
    return (x < 0) & (floor(x) == x) ? INF : result;
}
