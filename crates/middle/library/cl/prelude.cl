// Opens every program. T is float or double, and Pair is two of them whose sum is the number meant.
#pragma OPENCL FP_CONTRACT OFF
#if DOUBLE
typedef double2 Pair;
typedef ulong Bits;
#define PICK(for_float, for_double) for_double
#define as_bits as_ulong
#define from_bits as_double
#else
typedef float2 Pair;
typedef uint Bits;
#define PICK(for_float, for_double) for_float
#define as_bits as_uint
#define from_bits as_float
#endif
#define PRECISION PICK(24, 53)
#define BIAS PICK(127, 1023)
#define INF ((T)INFINITY)
#define PI PICK(M_PI_F, M_PI)
#define mantissa PICK(__builtin_amdgcn_frexp_mantf, __builtin_amdgcn_frexp_mant)
#define exponent PICK(__builtin_amdgcn_frexp_expf, __builtin_amdgcn_frexp_exp)
