// Arithmetic on pairs, with about twice the precision of T (Dekker, 1971).

// a + b exactly, given that a is zero or not the smaller.
static Pair quick_sum(T a, T b) {
    T sum = a + b;
    return (Pair)(sum, b - (sum - a));
}

static Pair exact_sum(T a, T b) {
    T sum = a + b, b_part = sum - a;
    return (Pair)(sum, (a - (sum - b_part)) + (b - b_part));
}

// a * b - c, where c is close to the product. Without fma the factors are cut in halves, whose products are exact.
static T product_less(T a, T b, T c) {
#if NATIVE_FMA
    return fma(a, b, -c);
#else
    Bits mask = ~(Bits)0 << (PRECISION + 1) / 2;
    T a_high = from_bits(as_bits(a) & mask), a_low = a - a_high;
    T b_high = from_bits(as_bits(b) & mask), b_low = b - b_high;
    return mad(a_low, b_low, mad(a_low, b_high, mad(a_high, b_low, mad(a_high, b_high, -c))));
#endif
}

static Pair exact_product(T a, T b) {
    T product = a * b;
    return (Pair)(product, product_less(a, b, product));
}

static Pair pair_sum(Pair a, Pair b) {
    Pair sum = exact_sum(a.x, b.x);
    return quick_sum(sum.x, sum.y + (a.y + b.y));
}

static Pair pair_scaled(Pair a, T b) {
    Pair product = exact_product(a.x, b);
    return (Pair)(product.x, mad(a.y, b, product.y));
}

static Pair pair_product(Pair a, Pair b) {
    Pair product = pair_scaled(a, b.x);
    return (Pair)(product.x, mad(a.x, b.y, product.y));
}

static Pair pair_quotient(Pair a, Pair b) {
    T quotient = a.x / b.x;
    T rest = mad(-quotient, b.y, a.y - product_less(quotient, b.x, a.x));
    return (Pair)(quotient, rest / b.x);
}

// x times a constant, rounded about once.
static T times(T x, Pair factor) {
    return mad(x, factor.x, x * factor.y);
}
