// Written by derive.py. A constant is a pair of a leading part and the rest.

#define LN2 PICK((Pair)(0x1.62e4p-1f, 0x1.7f7d1cp-20f), (Pair)(0x1.62e42fefa3p-1, 0x1.3de6af278ece6p-42))

#define LOG2E PICK((Pair)(0x1.715476p+0f, 0x1.4ae0cp-26f), (Pair)(0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56))

#define LN10 PICK((Pair)(0x1.26bb1ap+1f, 0x1.bb5552p-23f), (Pair)(0x1.26bb1bbb55515p+1, 0x1.05ba95b58ae0bp-52))

#define LOG10E PICK((Pair)(0x1.bcb7bp-2f, 0x1.526e5p-26f), (Pair)(0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57))

#define LOG10_2 PICK((Pair)(0x1.344134p-2f, 0x1.09f7ap-26f), (Pair)(0x1.34413509f79fep-2, 0x1.e623e2566b02ep-55))

#define FULL_LN2 PICK((Pair)(0x1.62e42ep-1f, 0x1.efa39ep-25f), (Pair)(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56))

#define HALF_PI PICK((Pair)(0x1.921fb4p+0f, 0x1.4442d2p-24f), (Pair)(0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54))

#define TWO_THIRDS PICK((Pair)(0x1.555554p-1f, 0x1.555556p-25f), (Pair)(0x1.5555555555555p-1, 0x1.5555555555555p-55))

#define HALF_LOG_2PI PICK((Pair)(0x1.d67f1cp-1f, 0x1.0c97d6p-26f), (Pair)(0x1.d67f1c864beb4p-1, 0x1.4d252f240051p-54))

#define HALF_PI_PARTS PICK((float3)(0x1.921fb6p+0f, -0x1.777a5cp-25f, -0x1.ee59dap-50f), \
    (double3)(0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110))

// 64 zeros, and then the bits of 2 / pi.
static constant uint two_over_pi[40] = {
    0x00000000, 0x00000000, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041,
    0xfe5163ab, 0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e,
    0xe88235f5, 0x2ebb4484, 0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b,
    0x1ff897ff, 0xde05980f, 0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d,
    0x7527bac7, 0xebe5f17b, 0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab,
};

// (exp(x) - 1 - x) / x^2
static T exp_tail(T x) {
#if DOUBLE
    T p = 0x1.af3ded844694ep-26;
    p = mad(p, x, 0x1.289210097ce79p-22);
    p = mad(p, x, 0x1.71de0b2f0ec9cp-19);
    p = mad(p, x, 0x1.a019b8986170fp-16);
    p = mad(p, x, 0x1.a01a01a88a297p-13);
    p = mad(p, x, 0x1.6c16c178a9f5ap-10);
    p = mad(p, x, 0x1.1111111110852p-7);
    p = mad(p, x, 0x1.5555555553d16p-5);
    p = mad(p, x, 0x1.5555555555556p-3);
    p = mad(p, x, 0x1.0000000000001p-1);
#else
    T p = 0x1.6d1528p-10f;
    p = mad(p, x, 0x1.120c38p-7f);
    p = mad(p, x, 0x1.555516p-5f);
    p = mad(p, x, 0x1.5554dcp-3f);
    p = mad(p, x, 0x1p-1f);
#endif
    return p;
}

// (2 atanh(s) - 2 s - 2/3 s^3) / s^5, of x = s^2
static T log_tail(T x) {
#if DOUBLE
    T p = 0x1.087e4945615c6p-3;
    p = mad(p, x, 0x1.1018374c7f117p-3);
    p = mad(p, x, 0x1.3b18bc82cc745p-3);
    p = mad(p, x, 0x1.745d09e3d8241p-3);
    p = mad(p, x, 0x1.c71c71d7fbbacp-3);
    p = mad(p, x, 0x1.249249248e4d8p-2);
    p = mad(p, x, 0x1.999999999999fp-2);
#else
    T p = 0x1.d80b28p-3f;
    p = mad(p, x, 0x1.247a24p-2f);
    p = mad(p, x, 0x1.9999a4p-2f);
#endif
    return p;
}

// (sin(r) - r) / r^3, of x = r^2
static T sin_tail(T x) {
#if DOUBLE
    T p = 0x1.5deb31d167e93p-33;
    p = mad(p, x, -0x1.ae5fb0a5df712p-26);
    p = mad(p, x, 0x1.71de373e0fee6p-19);
    p = mad(p, x, -0x1.a01a019e3e0afp-13);
    p = mad(p, x, 0x1.1111111110a86p-7);
    p = mad(p, x, -0x1.5555555555554p-3);
#else
    T p = -0x1.9a9318p-13f;
    p = mad(p, x, 0x1.110bc2p-7f);
    p = mad(p, x, -0x1.555552p-3f);
#endif
    return p;
}

// (cos(r) - 1 + r^2 / 2) / r^4, of x = r^2
static T cos_tail(T x) {
#if DOUBLE
    T p = -0x1.905db35e3086ap-37;
    p = mad(p, x, 0x1.1eeb3bafbb15dp-29);
    p = mad(p, x, -0x1.27e4f9eb9238ep-22);
    p = mad(p, x, 0x1.a01a019f2bd7bp-16);
    p = mad(p, x, -0x1.6c16c16c168dp-10);
    p = mad(p, x, 0x1.5555555555555p-5);
#else
    T p = 0x1.9bacd6p-16f;
    p = mad(p, x, -0x1.6c128p-10f);
    p = mad(p, x, 0x1.555554p-5f);
#endif
    return p;
}

// (asin(r) - r) / r^3, of x = r^2
static T asin_tail(T x) {
#if DOUBLE
    T p = 0x1.d72b2bc8155f8p-6;
    p = mad(p, x, -0x1.e6aaa8a0a04ccp-7);
    p = mad(p, x, 0x1.1d189408314eep-6);
    p = mad(p, x, 0x1.65a9c4dfcf8b2p-8);
    p = mad(p, x, 0x1.52420b04b37bep-7);
    p = mad(p, x, 0x1.782651caa6547p-7);
    p = mad(p, x, 0x1.c9cf07674736ap-7);
    p = mad(p, x, 0x1.1c4d35cf95421p-6);
    p = mad(p, x, 0x1.6e8bb1c8209a2p-6);
    p = mad(p, x, 0x1.f1c71c1db0623p-6);
    p = mad(p, x, 0x1.6db6db6e31f13p-5);
    p = mad(p, x, 0x1.3333333332ecap-4);
    p = mad(p, x, 0x1.5555555555556p-3);
#else
    T p = 0x1.37fe16p-5f;
    p = mad(p, x, 0x1.b311d2p-6f);
    p = mad(p, x, 0x1.70a6bcp-5f);
    p = mad(p, x, 0x1.332732p-4f);
    p = mad(p, x, 0x1.55555ep-3f);
#endif
    return p;
}

// (atan(r) - r) / r^3, of x = r^2
static T atan_tail(T x) {
#if DOUBLE
    T p = 0x1.2f07811f9f6e9p-16;
    p = mad(p, x, -0x1.a359b96a4eee4p-13);
    p = mad(p, x, 0x1.1325b2f8964bep-10);
    p = mad(p, x, -0x1.ca3677db66678p-9);
    p = mad(p, x, 0x1.123baedb61abdp-7);
    p = mad(p, x, -0x1.fd0e4de8fed9p-7);
    p = mad(p, x, 0x1.843f4bca23369p-6);
    p = mad(p, x, -0x1.00390504e9f2fp-5);
    p = mad(p, x, 0x1.3328700bb8169p-5);
    p = mad(p, x, -0x1.5d02278205cc7p-5);
    p = mad(p, x, 0x1.841dcf603a209p-5);
    p = mad(p, x, -0x1.aebbb1647a168p-5);
    p = mad(p, x, 0x1.e1d0239d392a6p-5);
    p = mad(p, x, -0x1.110fff599e4d2p-4);
    p = mad(p, x, 0x1.3b1399d1dcdc7p-4);
    p = mad(p, x, -0x1.745d15ee35819p-4);
    p = mad(p, x, 0x1.c71c71bb00a6cp-4);
    p = mad(p, x, -0x1.24924924753ecp-3);
    p = mad(p, x, 0x1.999999999962p-3);
    p = mad(p, x, -0x1.5555555555555p-2);
#else
    T p = -0x1.38de56p-9f;
    p = mad(p, x, 0x1.ba9f66p-7f);
    p = mad(p, x, -0x1.25dc12p-5f);
    p = mad(p, x, 0x1.0001c6p-4f);
    p = mad(p, x, -0x1.6295f8p-4f);
    p = mad(p, x, 0x1.c3f168p-4f);
    p = mad(p, x, -0x1.246cd2p-3f);
    p = mad(p, x, 0x1.99983cp-3f);
    p = mad(p, x, -0x1.555554p-2f);
#endif
    return p;
}

// erf(r) / r - 1, of x = r^2
static T erf_tail(T x) {
#if DOUBLE
    T p = -0x1.ac9585a44fe29p-31;
    p = mad(p, x, 0x1.d76af6ca49787p-27);
    p = mad(p, x, -0x1.5c131500d3f88p-23);
    p = mad(p, x, 0x1.b981d78881a5dp-20);
    p = mad(p, x, -0x1.f4ca838adb73bp-17);
    p = mad(p, x, 0x1.f9a2be4f731a1p-14);
    p = mad(p, x, -0x1.c02db0665e53dp-11);
    p = mad(p, x, 0x1.565bccfa44156p-8);
    p = mad(p, x, -0x1.b82ce31203772p-6);
    p = mad(p, x, 0x1.ce2f21a040f66p-4);
    p = mad(p, x, -0x1.812746b0379c1p-2);
    p = mad(p, x, 0x1.06eba8214db68p-3);
#else
    T p = -0x1.281efap-11f;
    p = mad(p, x, 0x1.428d76p-8f);
    p = mad(p, x, -0x1.b5b31p-6f);
    p = mad(p, x, 0x1.ce0ab2p-4f);
    p = mad(p, x, -0x1.81268p-2f);
    p = mad(p, x, 0x1.06eba2p-3f);
#endif
    return p;
}

// erfc(r) exp(r^2) (1 + 2 r), of x = (r - 3) / (r + 3)
static T erfc_scaled(T x) {
#if DOUBLE
    T p = -0x1.2354ce0e14f4dp-28;
    p = mad(p, x, -0x1.266e8bf07112ep-27);
    p = mad(p, x, 0x1.1b336940afad7p-25);
    p = mad(p, x, 0x1.8b818e4809a28p-24);
    p = mad(p, x, -0x1.198e4d1d382f5p-23);
    p = mad(p, x, -0x1.44f9c9feb0857p-21);
    p = mad(p, x, 0x1.76a136ce8ebbfp-22);
    p = mad(p, x, 0x1.d0f64807121cp-19);
    p = mad(p, x, -0x1.8691134c8d19fp-21);
    p = mad(p, x, -0x1.512adc37966c1p-16);
    p = mad(p, x, 0x1.4c0f968c52733p-18);
    p = mad(p, x, 0x1.065993bc8af2p-13);
    p = mad(p, x, -0x1.b9121fd0aeb38p-14);
    p = mad(p, x, -0x1.98db49041c172p-11);
    p = mad(p, x, 0x1.ef1bdc6efed7fp-10);
    p = mad(p, x, 0x1.4b884e066d362p-9);
    p = mad(p, x, -0x1.8574c40a830e2p-6);
    p = mad(p, x, 0x1.17ca2878119f3p-4);
    p = mad(p, x, -0x1.e88b803a4d595p-4);
    p = mad(p, x, 0x1.098366a5b3edep-3);
    p = mad(p, x, -0x1.85a15c58aa329p-5);
    p = mad(p, x, -0x1.15c084bb9e8e1p-3);
    p = mad(p, x, 0x1.40c522d7e4987p+0);
#else
    T p = -0x1.7569bp-13f;
    p = mad(p, x, -0x1.37e26ap-11f);
    p = mad(p, x, 0x1.08e8c2p-9f);
    p = mad(p, x, 0x1.3cdc4ap-9f);
    p = mad(p, x, -0x1.86c6d8p-6f);
    p = mad(p, x, 0x1.17eabap-4f);
    p = mad(p, x, -0x1.e876bp-4f);
    p = mad(p, x, 0x1.098178p-3f);
    p = mad(p, x, -0x1.85a4eep-5f);
    p = mad(p, x, -0x1.15c074p-3f);
    p = mad(p, x, 0x1.40c524p+0f);
#endif
    return p;
}

// z (lgamma(z) - (z - 1/2) log(z) + z - log(2 pi) / 2), of x = 1 / z^2
static T stirling_tail(T x) {
#if DOUBLE
    T p = 0x1.4bffc9d8b455bp-8;
    p = mad(p, x, -0x1.ef8d748aeb0f2p-10);
    p = mad(p, x, 0x1.b92c33f9445e5p-11);
    p = mad(p, x, -0x1.38134d4f8896fp-11);
    p = mad(p, x, 0x1.a01a017dcf9e1p-11);
    p = mad(p, x, -0x1.6c16c16c149f4p-9);
    p = mad(p, x, 0x1.5555555555555p-4);
#else
    T p = 0x1.98f67cp-11f;
    p = mad(p, x, -0x1.6c1418p-9f);
    p = mad(p, x, 0x1.555556p-4f);
#endif
    return p;
}
