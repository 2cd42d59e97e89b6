//! Every builtin, one row each: its name, the types that `T` ranges over, its signatures in the
//! notation of [`crate::signature`], and its meaning.

use std::f64::consts::PI;

use ir::Intrinsic::*;
use ir::{AtomicOp, FloatPredicate as Is, GroupOp, Ordering};

use crate::Scalar::*;
use crate::lower::Lowering::{self, *};
use crate::lower::{atomic, conversion, float, geometric, group, image, integer, memory, work_item};
use crate::signature::TypeSet;

pub(crate) struct Row {
    pub name: &'static str,
    pub types: TypeSet,
    pub signatures: &'static str,
    pub lowering: Lowering,
}

pub(crate) fn rows() -> impl Iterator<Item = &'static Row> {
    ROWS.iter()
}

pub(crate) fn find(name: &str) -> Option<&'static Row> {
    ROWS.iter().find(|row| row.name == name)
}

const INTEGERS: TypeSet = TypeSet::of(&[Char, UChar, Short, UShort, Int, UInt, Long, ULong]);
const INTEGER: TypeSet = INTEGERS.scalar();
const SIGNED: TypeSet = TypeSet::of(&[Char, Short, Int, Long]);
const NARROW: TypeSet = TypeSet::of(&[Char, UChar, Short, UShort, Int, UInt]);
const WORDS: TypeSet = TypeSet::of(&[Int, UInt]);
const UINTS: TypeSet = TypeSet::of(&[UInt]);
const ULONGS: TypeSet = TypeSet::of(&[ULong]);
const FLOATS: TypeSet = TypeSet::of(&[Half, Float, Double]);
const SINGLES: TypeSet = TypeSet::of(&[Float]);
const WIDE_FLOATS: TypeSet = TypeSet::of(&[Float, Double]);
const NUMBERS: TypeSet = TypeSet::of(&[Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double]);
const VECTORS: TypeSet = NUMBERS.by(&[2, 3, 4, 8, 16]);
const SHUFFLED: TypeSet = NUMBERS.by(&[2, 4, 8, 16]);
const POINTS: TypeSet = FLOATS.by(&[1, 2, 3, 4]);
const CROSSED: TypeSet = FLOATS.by(&[3, 4]);
const SCALARS: TypeSet = NUMBERS.scalar();
const COUNTERS: TypeSet = TypeSet::of(&[Int, UInt, Long, ULong]).scalar();
const ATOMICS: TypeSet = TypeSet::of(&[Int, UInt, Long, ULong, Float, Double]).scalar();
/// A work-group, unlike a sub-group, takes a narrow integer as an `int`.
const PROMOTED: TypeSet = TypeSet::of(&[Int, UInt, Long, ULong, Half, Float, Double]).scalar();
const HALF: TypeSet = TypeSet::of(&[Half]).scalar();
const FLOAT: TypeSet = SINGLES.scalar();
const DOUBLE: TypeSet = TypeSet::of(&[Double]).scalar();
const INT: TypeSet = TypeSet::of(&[Int]).scalar();
const UINT: TypeSet = UINTS.scalar();
const USHORT: TypeSet = TypeSet::of(&[UShort]).scalar();
const UCHAR: TypeSet = TypeSet::of(&[UChar]).scalar();
const ULONG: TypeSet = ULONGS.scalar();
const HALF2: TypeSet = HALF.by(&[2]);
const FLOAT4: TypeSet = FLOAT.by(&[4]);
const UINT4: TypeSet = UINT.by(&[4]);
/// For signatures in which nothing varies.
const FIXED: TypeSet = INT;

macro_rules! rows {
    ($($($name:literal)|+ $types:ident $signatures:literal $lowering:expr;)*) => {
        &[$($(Row { name: $name, types: $types, signatures: $signatures, lowering: const { $lowering } },)+)*]
    };
}

static ROWS: &[Row] = rows! {
    // Work-items, and their synchronisation.
    "get_global_id"               FIXED "z:u" Position(GlobalId);
    "get_local_id"                FIXED "z:u" Position(LocalId);
    "get_group_id"                FIXED "z:u" Position(GroupId);
    "get_global_size"             FIXED "z:u" Position(GlobalSize);
    "get_local_size"              FIXED "z:u" Position(LocalSize);
    "get_enqueued_local_size"     FIXED "z:u" Position(EnqueuedLocalSize);
    "get_num_groups"              FIXED "z:u" Position(GroupCount);
    "get_global_offset"           FIXED "z:u" Position(GlobalOffset);
    "get_work_dim"                FIXED "u:"  Direct(Dimensions);
    "get_global_linear_id"        FIXED "z:"  General(work_item::global_linear_id);
    "get_local_linear_id"         FIXED "z:"  General(|call| work_item::local_linear_id(call.emitter, call.result));
    "get_sub_group_local_id"      FIXED "u:"  Direct(SubGroupLocalId);
    "get_sub_group_id"            FIXED "u:"  Direct(SubGroupId);
    "get_sub_group_size"          FIXED "u:"  Direct(SubGroupSize);
    "get_max_sub_group_size"      FIXED "u:"  Direct(SubGroupMaxSize);
    "get_num_sub_groups"          FIXED "u:"  Direct(SubGroupCount);
    "get_enqueued_num_sub_groups" FIXED "u:"  Direct(EnqueuedSubGroupCount);
    "barrier"                     FIXED "v:u" General(group::barrier);
    "work_group_barrier" | "sub_group_barrier" FIXED "v:u v:ui" General(group::barrier);
    "mem_fence"                   FIXED "v:u" General(|call| atomic::group_fence(call, Ordering::AcqRel));
    "read_mem_fence"              FIXED "v:u" General(|call| atomic::group_fence(call, Ordering::Acquire));
    "write_mem_fence"             FIXED "v:u" General(|call| atomic::group_fence(call, Ordering::Release));

    // Maths.
    "acos"      FLOATS "T:T"    Direct(Acos);
    "acosh"     FLOATS "T:T"    Direct(Acosh);
    "acospi"    FLOATS "T:T"    Direct(Acospi);
    "asin"      FLOATS "T:T"    Direct(Asin);
    "asinh"     FLOATS "T:T"    Direct(Asinh);
    "asinpi"    FLOATS "T:T"    Direct(Asinpi);
    "atan"      FLOATS "T:T"    Direct(Atan);
    "atan2"     FLOATS "T:TT"   Direct(Atan2);
    "atan2pi"   FLOATS "T:TT"   Direct(Atan2pi);
    "atanh"     FLOATS "T:T"    Direct(Atanh);
    "atanpi"    FLOATS "T:T"    Direct(Atanpi);
    "cbrt"      FLOATS "T:T"    Direct(Cbrt);
    "ceil"      FLOATS "T:T"    Direct(Ceil);
    "copysign"  FLOATS "T:TT"   Direct(CopySign);
    "cos"       FLOATS "T:T"    Direct(Cos);
    "cosh"      FLOATS "T:T"    Direct(Cosh);
    "cospi"     FLOATS "T:T"    Direct(Cospi);
    "erf"       FLOATS "T:T"    Direct(Erf);
    "erfc"      FLOATS "T:T"    Direct(Erfc);
    "exp"       FLOATS "T:T"    Direct(Exp);
    "exp10"     FLOATS "T:T"    Direct(Exp10);
    "exp2"      FLOATS "T:T"    Direct(Exp2);
    "expm1"     FLOATS "T:T"    Direct(Expm1);
    "fabs"      FLOATS "T:T"    Direct(FAbs);
    "fdim"      FLOATS "T:TT"   Binary(|x, y| (x - y).unless(x.le(y), 0.0));
    "floor"     FLOATS "T:T"    Direct(Floor);
    "fma"       FLOATS "T:TTT"  Direct(Fma);
    "fmax"      FLOATS "T:TT"   Direct(FMax);
    "fmin"      FLOATS "T:TT"   Direct(FMin);
    "fmod"      FLOATS "T:TT"   Binary(|x, y| x % y);
    "fract"     FLOATS "T:T*T"  General(float::fract);
    "frexp"     FLOATS "T:T*N"  General(|call| call.also(float::exponent(call.args[0]), call.args[0].apply(Mantissa)));
    "hypot"     FLOATS "T:TT"   Direct(Hypot);
    "ilogb"     FLOATS "N:T"    Unary(float::ilogb);
    "ldexp"     FLOATS "T:TN"   Direct(Ldexp);
    "lgamma"    FLOATS "T:T"    Direct(Lgamma);
    "lgamma_r"  FLOATS "T:T*N"  General(|call| call.also(float::gamma_sign(call.args[0]), call.args[0].apply(Lgamma)));
    "log"       FLOATS "T:T"    Direct(Log);
    "log10"     FLOATS "T:T"    Direct(Log10);
    "log1p"     FLOATS "T:T"    Direct(Log1p);
    "log2"      FLOATS "T:T"    Direct(Log2);
    "logb"      FLOATS "T:T"    Unary(float::logb);
    "mad"       FLOATS "T:TTT"  Direct(FMulAdd);
    "maxmag"    FLOATS "T:TT"   Binary(|x, y| x.max(y).unless(x.abs().gt(y.abs()), x).unless(y.abs().gt(x.abs()), y));
    "minmag"    FLOATS "T:TT"   Binary(|x, y| x.min(y).unless(x.abs().lt(y.abs()), x).unless(y.abs().lt(x.abs()), y));
    "modf"      FLOATS "T:T*T"  General(|call| call.also(call.args[0].apply(Trunc), float::fraction(call.args[0])));
    "nan"       FLOATS "T:U"    General(float::nan);
    "nextafter" FLOATS "T:TT"   Direct(NextAfter);
    "pow"       FLOATS "T:TT"   Direct(Pow);
    "pown"      FLOATS "T:TN"   Direct(Pown);
    "powr"      FLOATS "T:TT"   Direct(Powr);
    "remainder" FLOATS "T:TT"   Direct(Remainder);
    "remquo"    FLOATS "T:TT*N" General(float::remquo);
    "rint"      FLOATS "T:T"    Direct(Rint);
    "rootn"     FLOATS "T:TN"   Direct(Rootn);
    "round"     FLOATS "T:T"    Direct(Round);
    "rsqrt"     FLOATS "T:T"    Direct(Rsqrt);
    "sin"       FLOATS "T:T"    Direct(Sin);
    "sincos"    FLOATS "T:T*T"  General(|call| call.also(call.args[0].apply(Cos), call.args[0].apply(Sin)));
    "sinh"      FLOATS "T:T"    Direct(Sinh);
    "sinpi"     FLOATS "T:T"    Direct(Sinpi);
    "sqrt"      FLOATS "T:T"    General(|call| call.relaxed(call.args[0].apply(Sqrt)));
    "tan"       FLOATS "T:T"    Direct(Tan);
    "tanh"      FLOATS "T:T"    Direct(Tanh);
    "tanpi"     FLOATS "T:T"    Direct(Tanpi);
    "tgamma"    FLOATS "T:T"    Direct(Tgamma);
    "trunc"     FLOATS "T:T"    Direct(Trunc);

    // Coarse maths.
    "half_cos"      SINGLES "T:T"  HalfAccurate(Cos);
    "half_sin"      SINGLES "T:T"  HalfAccurate(Sin);
    "half_tan"      SINGLES "T:T"  HalfAccurate(Tan);
    "half_powr"     SINGLES "T:TT" HalfAccurate(Powr);
    "half_exp"      SINGLES "T:T"  HalfAccurate(Exp);
    "half_exp2"     SINGLES "T:T"  HalfAccurate(Exp2);
    "half_exp10"    SINGLES "T:T"  HalfAccurate(Exp10);
    "half_log"      SINGLES "T:T"  HalfAccurate(Log);
    "half_log2"     SINGLES "T:T"  HalfAccurate(Log2);
    "half_log10"    SINGLES "T:T"  HalfAccurate(Log10);
    "half_rsqrt"    SINGLES "T:T"  HalfAccurate(Rsqrt);
    "half_sqrt"     SINGLES "T:T"  HalfAccurate(Sqrt);
    "half_divide"   SINGLES "T:TT" Binary(float::half_quotient);
    "half_recip"    SINGLES "T:T"  Unary(|x| float::half_quotient(x.constant(1.0), x));
    "native_cos"    SINGLES "T:T"  Approximate(Cos);
    "native_sin"    SINGLES "T:T"  Approximate(Sin);
    "native_tan"    SINGLES "T:T"  Approximate(Tan);
    "native_powr"   SINGLES "T:TT" Approximate(Powr);
    "native_exp"    SINGLES "T:T"  Approximate(Exp);
    "native_exp2"   SINGLES "T:T"  Approximate(Exp2);
    "native_exp10"  SINGLES "T:T"  Approximate(Exp10);
    "native_log"    SINGLES "T:T"  Approximate(Log);
    "native_log2"   SINGLES "T:T"  Approximate(Log2);
    "native_log10"  SINGLES "T:T"  Approximate(Log10);
    "native_rsqrt"  SINGLES "T:T"  Approximate(Rsqrt);
    "native_sqrt"   SINGLES "T:T"  Approximate(Sqrt);
    "native_divide" SINGLES "T:TT" Binary(float::approximate_quotient);
    "native_recip"  SINGLES "T:T"  Unary(float::approximate_reciprocal);

    // Integers.
    "abs"      INTEGERS "U:T"   Unary(|x| x.abs());
    "abs_diff" INTEGERS "U:TT"  Binary(|x, y| x.max(y) - x.min(y));
    "add_sat"  INTEGERS "T:TT"  BySign(UAddSat, SAddSat);
    "sub_sat"  INTEGERS "T:TT"  BySign(USubSat, SSubSat);
    "hadd"     INTEGERS "T:TT"  Binary(|x, y| (x & y) + ((x ^ y) >> 1));
    "rhadd"    INTEGERS "T:TT"  Binary(|x, y| (x | y) - ((x ^ y) >> 1));
    "clz"      INTEGERS "T:T"   Direct(Ctlz);
    "ctz"      INTEGERS "T:T"   Direct(Cttz);
    "popcount" INTEGERS "T:T"   Direct(Ctpop);
    "mul_hi"   INTEGERS "T:TT"  Binary(integer::mul_hi);
    "mad_hi"   INTEGERS "T:TTT" Ternary(|x, y, z| integer::mul_hi(x, y) + z);
    "mad_sat"  INTEGERS "T:TTT" Ternary(integer::mad_sat);
    "mul24"    WORDS    "T:TT"  Binary(integer::fitting_mul24);
    "mad24"    WORDS    "T:TTT" Ternary(|x, y, z| integer::fitting_mul24(x, y) + z);
    "rotate"   INTEGERS "T:TT"  Binary(|x, count| x.call(FunnelLeft, &[x, count]));
    "upsample" NARROW   "W:TU"  Binary(integer::join);
    "bit_reverse"               INTEGERS "T:T"    Direct(BitReverse);
    "bitfield_insert"           INTEGERS "T:TTuu" General(integer::bitfield_insert);
    "bitfield_extract_signed"   INTEGERS "I:Tuu"  Ternary(|x, at, count| integer::bitfield(x.signed(), at, count));
    "bitfield_extract_unsigned" INTEGERS "U:Tuu"  Ternary(|x, at, count| integer::bitfield(x.unsigned(), at, count));

    // Common and geometric functions.
    "min"            NUMBERS "T:TT"  Binary(|x, y| x.min(y));
    "max"            NUMBERS "T:TT"  Binary(|x, y| x.max(y));
    "clamp"          NUMBERS "T:TTT" Ternary(|x, low, high| x.max(low).min(high));
    "degrees"        FLOATS  "T:T"   Unary(|x| x * (180.0 / PI));
    "radians"        FLOATS  "T:T"   Unary(|x| x * (PI / 180.0));
    "mix"            FLOATS  "T:TTT" Ternary(|x, y, share| (y - x).mul_add(share, x));
    "sign"           FLOATS  "T:T"   Unary(float::sign);
    "step"           FLOATS  "T:TT"  Binary(|edge, x| x.lt(edge).select(x.constant(0.0), 1.0));
    "smoothstep"     FLOATS  "T:TTT" General(float::smoothstep);
    "dot"            POINTS  "S:TT"  Binary(geometric::dot);
    "cross"          CROSSED "T:TT"  Binary(geometric::cross);
    "length"         POINTS  "S:T"   Unary(geometric::length);
    "distance"       POINTS  "S:TT"  Binary(|p, q| geometric::length(p - q));
    "normalize"      POINTS  "T:T"   Unary(geometric::normalize);
    "fast_length"    POINTS  "S:T"   Unary(geometric::fast_length);
    "fast_distance"  POINTS  "S:TT"  Binary(|p, q| geometric::fast_length(p - q));
    "fast_normalize" POINTS  "T:T"   Unary(geometric::fast_normalize);

    // Relations.
    "isequal"        FLOATS "R:TT" Relation(Is::Oeq);
    "isnotequal"     FLOATS "R:TT" Relation(Is::Une);
    "isgreater"      FLOATS "R:TT" Relation(Is::Ogt);
    "isgreaterequal" FLOATS "R:TT" Relation(Is::Oge);
    "isless"         FLOATS "R:TT" Relation(Is::Olt);
    "islessequal"    FLOATS "R:TT" Relation(Is::Ole);
    "islessgreater"  FLOATS "R:TT" Relation(Is::One);
    "isordered"      FLOATS "R:TT" Relation(Is::Ord);
    "isunordered"    FLOATS "R:TT" Relation(Is::Uno);
    "isfinite"       FLOATS "R:T"  Unary(|x| x.abs().lt(f64::INFINITY));
    "isinf"          FLOATS "R:T"  Unary(|x| x.is_infinite());
    "isnan"          FLOATS "R:T"  Unary(|x| x.is_nan());
    "isnormal"       FLOATS "R:T"  Unary(float::is_normal);
    "signbit"        FLOATS "R:T"  Unary(|x| x.sign_bit());
    "any"            SIGNED "i:T"  Unary(|x| x.fold(&|a, b| a | b).sign_bit());
    "all"            SIGNED "i:T"  Unary(|x| x.fold(&|a, b| a & b).sign_bit());
    "bitselect"      NUMBERS "T:TTT"       Ternary(integer::bitselect);
    "select"         NUMBERS "T:TTI T:TTU" Ternary(integer::select);

    // Conversions, vectors and memory.
    "convert_#"     NUMBERS     "C:T"     General(conversion::explicit);
    "as_#"          NUMBERS     "C:T"     General(|call| conversion::reinterpret(call.args[0], call.result));
    "shuffle"       SHUFFLED    "O:TM"    General(memory::shuffle);
    "shuffle2"      SHUFFLED    "O:TTM"   General(memory::shuffle);
    "vload#"        VECTORS     "T:z&S"   General(|call| memory::vload(call, call.result.scalar(), false));
    "vload_half#"   SINGLES     "T:z&h"   General(|call| memory::vload(call, Half.ir(), false));
    "vloada_half#"  SINGLES     "T:z&h"   General(|call| memory::vload(call, Half.ir(), true));
    "vstore#"       VECTORS     "v:Tz*S"  General(|call| memory::vstore(call, call.args[0], false));
    "vstore_half#"  WIDE_FLOATS "v:Tz*h"  General(|call| memory::vstore(call, conversion::to_half(call), false));
    "vstorea_half#" WIDE_FLOATS "v:Tz*h"  General(|call| memory::vstore(call, conversion::to_half(call), true));
    "async_work_group_copy"         NUMBERS "e:*T&Tze"  General(memory::group_copy);
    "async_work_group_strided_copy" NUMBERS "e:*T&Tzze" General(memory::group_copy);
    "wait_group_events"             FIXED   "v:i*e"     General(memory::wait_for_copies);
    "prefetch"                      FIXED   "v:&vz"     Nothing;
    "get_fence"                     FIXED   "u:&v"      General(memory::fence_for);
    "printf"                        FIXED   "i:&v."     Direct(Printf);

    // Atomics of OpenCL 1.2, and those of C11.
    "atomic_add" | "atom_add"         COUNTERS "T:*TT"  General(|call| atomic::relaxed(call, AtomicOp::Add));
    "atomic_sub" | "atom_sub"         COUNTERS "T:*TT"  General(|call| atomic::relaxed(call, AtomicOp::Sub));
    "atomic_inc" | "atom_inc"         COUNTERS "T:*T"   General(|call| atomic::relaxed(call, AtomicOp::Add));
    "atomic_dec" | "atom_dec"         COUNTERS "T:*T"   General(|call| atomic::relaxed(call, AtomicOp::Sub));
    "atomic_min" | "atom_min"         COUNTERS "T:*TT"  General(|call| atomic::relaxed(call, AtomicOp::SMin));
    "atomic_max" | "atom_max"         COUNTERS "T:*TT"  General(|call| atomic::relaxed(call, AtomicOp::SMax));
    "atomic_and" | "atom_and"         COUNTERS "T:*TT"  General(|call| atomic::relaxed(call, AtomicOp::And));
    "atomic_or" | "atom_or"           COUNTERS "T:*TT"  General(|call| atomic::relaxed(call, AtomicOp::Or));
    "atomic_xor" | "atom_xor"         COUNTERS "T:*TT"  General(|call| atomic::relaxed(call, AtomicOp::Xor));
    "atomic_xchg" | "atom_xchg"       ATOMICS  "T:*TT"  General(|call| atomic::relaxed(call, AtomicOp::Xchg));
    "atomic_cmpxchg" | "atom_cmpxchg" COUNTERS "T:*TTT" General(atomic::relaxed_compare_exchange);
    "atomic_init"                     ATOMICS  "v:*TT"  General(|call| call.store(call.args[0], call.args[1]));
    "atomic_work_item_fence"          FIXED    "v:uii"  General(atomic::fence);
    "atomic_load" | "atomic_load_explicit"           ATOMICS  "T:&T T:&Ti T:&Tii"    General(atomic::load);
    "atomic_store" | "atomic_store_explicit"         ATOMICS  "v:*TT v:*TTi v:*TTii" General(atomic::store);
    "atomic_exchange" | "atomic_exchange_explicit"   ATOMICS  "T:*TT T:*TTi T:*TTii" Fetch(AtomicOp::Xchg);
    "atomic_fetch_add" | "atomic_fetch_add_explicit" ATOMICS  "T:*TT T:*TTi T:*TTii" Fetch(AtomicOp::Add);
    "atomic_fetch_sub" | "atomic_fetch_sub_explicit" ATOMICS  "T:*TT T:*TTi T:*TTii" Fetch(AtomicOp::Sub);
    "atomic_fetch_min" | "atomic_fetch_min_explicit" ATOMICS  "T:*TT T:*TTi T:*TTii" Fetch(AtomicOp::SMin);
    "atomic_fetch_max" | "atomic_fetch_max_explicit" ATOMICS  "T:*TT T:*TTi T:*TTii" Fetch(AtomicOp::SMax);
    "atomic_fetch_and" | "atomic_fetch_and_explicit" COUNTERS "T:*TT T:*TTi T:*TTii" Fetch(AtomicOp::And);
    "atomic_fetch_or" | "atomic_fetch_or_explicit"   COUNTERS "T:*TT T:*TTi T:*TTii" Fetch(AtomicOp::Or);
    "atomic_fetch_xor" | "atomic_fetch_xor_explicit" COUNTERS "T:*TT T:*TTi T:*TTii" Fetch(AtomicOp::Xor);
    "atomic_flag_clear" | "atomic_flag_clear_explicit" INT    "v:*T v:*Ti v:*Tii"    General(atomic::clear_flag);
    "atomic_flag_test_and_set" | "atomic_flag_test_and_set_explicit"
        INT "b:*T b:*Ti b:*Tii" General(atomic::set_flag);
    "atomic_compare_exchange_strong" | "atomic_compare_exchange_strong_explicit"
        | "atomic_compare_exchange_weak" | "atomic_compare_exchange_weak_explicit"
        ATOMICS "b:*T*TT b:*T*TTii b:*T*TTiii" General(atomic::compare_exchange);

    // GCC's atomics.
    "__sync_fetch_and_add"          COUNTERS "T:*TT"  General(|call| atomic::sync(call, AtomicOp::Add));
    "__sync_fetch_and_sub"          COUNTERS "T:*TT"  General(|call| atomic::sync(call, AtomicOp::Sub));
    "__sync_fetch_and_and"          COUNTERS "T:*TT"  General(|call| atomic::sync(call, AtomicOp::And));
    "__sync_fetch_and_or"           COUNTERS "T:*TT"  General(|call| atomic::sync(call, AtomicOp::Or));
    "__sync_fetch_and_xor"          COUNTERS "T:*TT"  General(|call| atomic::sync(call, AtomicOp::Xor));
    "__sync_fetch_and_nand"         COUNTERS "T:*TT"  General(|call| atomic::sync(call, AtomicOp::Nand));
    "__sync_fetch_and_min"          INT      "T:*TT"  General(|call| atomic::sync(call, AtomicOp::SMin));
    "__sync_fetch_and_max"          INT      "T:*TT"  General(|call| atomic::sync(call, AtomicOp::SMax));
    "__sync_fetch_and_umin"         UINT     "T:*TT"  General(|call| atomic::sync(call, AtomicOp::UMin));
    "__sync_fetch_and_umax"         UINT     "T:*TT"  General(|call| atomic::sync(call, AtomicOp::UMax));
    "__sync_add_and_fetch"          COUNTERS "T:*TT"  General(|call| atomic::sync(call, AtomicOp::Add) + call.args[1]);
    "__sync_sub_and_fetch"          COUNTERS "T:*TT"  General(|call| atomic::sync(call, AtomicOp::Sub) - call.args[1]);
    "__sync_and_and_fetch"          COUNTERS "T:*TT"  General(|call| atomic::sync(call, AtomicOp::And) & call.args[1]);
    "__sync_or_and_fetch"           COUNTERS "T:*TT"  General(|call| atomic::sync(call, AtomicOp::Or) | call.args[1]);
    "__sync_xor_and_fetch"          COUNTERS "T:*TT"  General(|call| atomic::sync(call, AtomicOp::Xor) ^ call.args[1]);
    "__sync_nand_and_fetch"   COUNTERS "T:*TT"  General(|call| !(atomic::sync(call, AtomicOp::Nand) & call.args[1]));
    "__sync_lock_test_and_set" | "__sync_swap" COUNTERS "T:*TT" General(|call| atomic::sync(call, AtomicOp::Xchg));
    "__sync_val_compare_and_swap"   COUNTERS "T:*TTT" General(atomic::sync_compare_exchange);
    "__sync_bool_compare_and_swap"  COUNTERS "b:*TTT" General(|call| atomic::sync_compare_exchange(call).eq(call.args[1]));
    "__sync_lock_release"           COUNTERS "v:*T"   General(atomic::sync_release);
    "__sync_synchronize"            FIXED    "v:"     General(atomic::sync_fence);

    // Work-groups and sub-groups.
    "work_group_#" PROMOTED "T:T" General(group::named_fold);
    "sub_group_#"  SCALARS  "T:T" General(group::named_fold);
    "work_group_all" | "sub_group_all" | "sub_group_non_uniform_all" FIXED "i:i" Vote(GroupOp::And);
    "work_group_any" | "sub_group_any" | "sub_group_non_uniform_any" FIXED "i:i" Vote(GroupOp::Or);
    "work_group_broadcast"            PROMOTED "T:Tz T:Tzz T:Tzzz" General(group::broadcast);
    "sub_group_broadcast" NUMBERS "T:Tu" Binary(|x, item| group::of_whole_group(group::read(x, item)));
    "sub_group_non_uniform_broadcast" | "sub_group_shuffle" | "intel_sub_group_shuffle"
        NUMBERS "T:Tu" Binary(group::read);
    "sub_group_shuffle_xor" | "intel_sub_group_shuffle_xor"
        NUMBERS "T:Tu" Binary(|x, mask| group::read(x, group::own_id(x.emitter) ^ mask));
    "sub_group_shuffle_up"             NUMBERS "T:Tu" Binary(|x, step| group::read(x, group::own_id(x.emitter) - step));
    "sub_group_shuffle_down"           NUMBERS "T:Tu" Binary(|x, step| group::read(x, group::own_id(x.emitter) + step));
    "sub_group_rotate"                 NUMBERS "T:Ti" Binary(group::rotate);
    "sub_group_broadcast_first"        SCALARS "T:T"  Direct(ReadFirst);
    "sub_group_elect"                  FIXED   "i:"   General(|call| group::elect(call.emitter));
    "sub_group_non_uniform_all_equal"  SCALARS "i:T"  Unary(group::all_equal);
    "sub_group_ballot"                 FIXED   "B:i"  General(group::ballot);
    "sub_group_inverse_ballot"         FIXED   "i:B"  Unary(|ballot| group::bit(ballot, group::own_id(ballot.emitter)));
    "sub_group_ballot_bit_extract"     FIXED   "i:Bu" Binary(group::bit);
    "sub_group_ballot_bit_count"       FIXED   "u:B"  Unary(|ballot| group::count(ballot, group::Items::All));
    "sub_group_ballot_inclusive_scan"  FIXED   "u:B"  Unary(|ballot| group::count(ballot, group::Items::UpToOwn));
    "sub_group_ballot_exclusive_scan"  FIXED   "u:B"  Unary(|ballot| group::count(ballot, group::Items::BelowOwn));
    "sub_group_ballot_find_lsb"        FIXED   "u:B"  Unary(group::lowest_item);
    "sub_group_ballot_find_msb"        FIXED   "u:B"  Unary(group::highest_item);
    "get_sub_group_eq_mask"            FIXED   "B:"   General(|call| group::Items::Own.mask(call.emitter));
    "get_sub_group_lt_mask"            FIXED   "B:"   General(|call| group::Items::BelowOwn.mask(call.emitter));
    "get_sub_group_le_mask"            FIXED   "B:"   General(|call| group::Items::UpToOwn.mask(call.emitter));
    "get_sub_group_gt_mask"            FIXED   "B:"   General(|call| group::Items::AboveOwn.mask(call.emitter));
    "get_sub_group_ge_mask"            FIXED   "B:"   General(|call| group::Items::FromOwn.mask(call.emitter));

    // Images.
    "read_imagef"                 FLOAT "X:rsc X:rsk X:rc" General(image::read);
    "read_imageh"                 HALF  "X:rsc X:rsk X:rc" General(image::read);
    "read_imagei"                 INT   "X:rsc X:rsk X:rc" General(image::read);
    "read_imageui"                UINT  "X:rsc X:rsk X:rc" General(image::read);
    "write_imagef"                FLOAT "v:wcX" General(image::write);
    "write_imageh"                HALF  "v:wcX" General(image::write);
    "write_imagei"                INT   "v:wcX" General(image::write);
    "write_imageui"               UINT  "v:wcX" General(image::write);
    "get_image_width"             FIXED "i:m"   Unary(|image| image::size(image, 0));
    "get_image_height"            FIXED "i:m"   Unary(|image| image::size(image, 1));
    "get_image_depth"             FIXED "i:m"   Unary(|image| image::size(image, 2));
    "get_image_array_size"        FIXED "z:m"   Unary(|image| image::size(image, 3));
    "get_image_dim"               FIXED "D:m"   General(image::dimensions);
    "get_image_channel_data_type" FIXED "i:m"   Direct(ImageFormat);
    "get_image_channel_order"     FIXED "i:m"   Direct(ImageOrder);

    // cl_amd_media_ops and cl_amd_media_ops2.
    "amd_pack"      FLOAT4  "u:T"   Unary(integer::pack_bytes);
    "amd_unpack0"   SINGLES "T:U"   Unary(|x| integer::byte(x, 0).to(Float.ir()));
    "amd_unpack1"   SINGLES "T:U"   Unary(|x| integer::byte(x, 1).to(Float.ir()));
    "amd_unpack2"   SINGLES "T:U"   Unary(|x| integer::byte(x, 2).to(Float.ir()));
    "amd_unpack3"   SINGLES "T:U"   Unary(|x| integer::byte(x, 3).to(Float.ir()));
    "amd_bitalign"  UINTS   "T:TTT" Direct(FunnelRight);
    "amd_bytealign" UINTS   "T:TTT" Ternary(integer::align_bytes);
    "amd_lerp"      UINTS   "T:TTT" Ternary(integer::average_bytes);
    "amd_sad"       UINTS   "T:TTT" Ternary(|x, y, sum| integer::differences(x, y, 8) + sum);
    "amd_sadhi"     UINTS   "T:TTT" Ternary(|x, y, sum| (integer::differences(x, y, 8) << 16) + sum);
    "amd_sad4"      UINT4   "u:TTu" Ternary(|x, y, sum| integer::differences(x, y, 8).fold(&|a, b| a + b) + sum);
    "amd_sadw"      UINTS   "T:TTT" Ternary(|x, y, sum| integer::differences(x, y, 16) + sum);
    "amd_sadd"      UINTS   "T:TTT" Ternary(|x, y, sum| x.max(y) - x.min(y) + sum);
    "amd_msad"      UINTS   "T:TTT" Ternary(|x, y, sum| integer::masked_differences(x, y) + sum);
    "amd_qsad"      ULONGS  "T:TVT" Ternary(|x, y, sums| integer::sliding(x, y, sums, false));
    "amd_mqsad"     ULONGS  "T:TVT" Ternary(|x, y, sums| integer::sliding(x, y, sums, true));
    "amd_bfe"       WORDS   "T:TUU" Ternary(integer::hardware_bitfield);
    "amd_bfm"       UINTS   "T:TT"  Binary(|count, at| ((count.constant(1) << (count & 31)) - 1) << (at & 31));
    "amd_min3"      NUMBERS "T:TTT" Ternary(|x, y, z| x.min(y).min(z));
    "amd_max3"      NUMBERS "T:TTT" Ternary(|x, y, z| x.max(y).max(z));
    "amd_median3"   NUMBERS "T:TTT" Ternary(integer::median);

    // Clang's own. Its names for C's maths, such as `__builtin_sinf`, lead to the rows above.
    "__builtin_clz"                                 UINT   "i:T"  Count(Ctlz);
    "__builtin_ctz"                                 UINT   "i:T"  Count(Cttz);
    "__builtin_popcount"                            UINT   "i:T"  Count(Ctpop);
    "__builtin_clzl" | "__builtin_clzll"            ULONG  "i:T"  Count(Ctlz);
    "__builtin_ctzl" | "__builtin_ctzll"            ULONG  "i:T"  Count(Cttz);
    "__builtin_popcountl" | "__builtin_popcountll"  ULONG  "i:T"  Count(Ctpop);
    "__builtin_ffs"                                 INT    "i:T"  Unary(integer::first_set);
    "__builtin_ffsl" | "__builtin_ffsll"            ULONG  "i:T"  Unary(integer::first_set);
    "__builtin_parity"                              UINT   "i:T"  Unary(|x| x.apply(Ctpop) & 1);
    "__builtin_parityl" | "__builtin_parityll"      ULONG  "i:T"  Unary(|x| x.apply(Ctpop) & 1);
    "__builtin_abs"                                 INT    "T:T"  Direct(Abs);
    "__builtin_labs" | "__builtin_llabs"            FIXED  "l:l"  Direct(Abs);
    "__builtin_elementwise_abs"                     NUMBERS "T:T" Unary(|x| x.abs());
    "__builtin_bswap16"                             USHORT "T:T"  Direct(ByteSwap);
    "__builtin_bswap32"                             UINT   "T:T"  Direct(ByteSwap);
    "__builtin_bswap64"                             ULONG  "T:T"  Direct(ByteSwap);
    "__builtin_bitreverse8"                         UCHAR  "T:T"  Direct(BitReverse);
    "__builtin_bitreverse16"                        USHORT "T:T"  Direct(BitReverse);
    "__builtin_bitreverse32"                        UINT   "T:T"  Direct(BitReverse);
    "__builtin_bitreverse64"                        ULONG  "T:T"  Direct(BitReverse);
    "__builtin_rotateleft32"                        UINT   "T:TT" Binary(|x, count| x.call(FunnelLeft, &[x, count]));
    "__builtin_rotateleft64"                        ULONG  "T:TT" Binary(|x, count| x.call(FunnelLeft, &[x, count]));
    "__builtin_rotateright32"                       UINT   "T:TT" Binary(|x, count| x.call(FunnelRight, &[x, count]));
    "__builtin_rotateright64"                       ULONG  "T:TT" Binary(|x, count| x.call(FunnelRight, &[x, count]));
    "__builtin_add_overflow"  INTEGER  "b:TT*T" General(|call| integer::checked(call, ir::BinaryOp::Add));
    "__builtin_sub_overflow"  INTEGER  "b:TT*T" General(|call| integer::checked(call, ir::BinaryOp::Sub));
    "__builtin_mul_overflow"  INTEGER  "b:TT*T" General(|call| integer::checked(call, ir::BinaryOp::Mul));
    "__builtin_reduce_add" INTEGERS "S:T" Unary(|x| x.fold(&|a, b| a + b));
    "__builtin_reduce_mul" INTEGERS "S:T" Unary(|x| x.fold(&|a, b| a * b));
    "__builtin_reduce_and" INTEGERS "S:T" Unary(|x| x.fold(&|a, b| a & b));
    "__builtin_reduce_or"  INTEGERS "S:T" Unary(|x| x.fold(&|a, b| a | b));
    "__builtin_reduce_xor" INTEGERS "S:T" Unary(|x| x.fold(&|a, b| a ^ b));
    "__builtin_reduce_min" VECTORS  "S:T" Unary(|x| x.fold(&|a, b| a.min(b)));
    "__builtin_reduce_max" VECTORS  "S:T" Unary(|x| x.fold(&|a, b| a.max(b)));
    "__builtin_expect"                              FIXED  "l:ll"    Binary(|value, _| value);
    "__builtin_unreachable"                         FIXED  "v:"      Nothing;
    "__builtin_prefetch"                            FIXED  "v:&v."   Nothing;
    "__builtin_trap"                                FIXED  "v:"      Direct(Trap);
    "__builtin_debugtrap"                           FIXED  "v:"      Target("llvm.debugtrap");
    "__builtin_memcpy"                              FIXED  "v:*v&vz" General(|call| memory::bulk(call, MemCopy));
    "__builtin_memmove"                             FIXED  "v:*v&vz" General(|call| memory::bulk(call, MemMove));
    "__builtin_memset"                              FIXED  "v:*viz"  General(|call| memory::bulk(call, MemSet));
    "__builtin_nontemporal_load"  NUMBERS "T:&T"  General(memory::nontemporal_load);
    "__builtin_nontemporal_store" NUMBERS "v:T*T" General(memory::nontemporal_store);

    // AMDGPU's, with a meaning on every target.
    "__builtin_amdgcn_workitem_id_x"    FIXED  "u:"    Axis(LocalId, 0);
    "__builtin_amdgcn_workitem_id_y"    FIXED  "u:"    Axis(LocalId, 1);
    "__builtin_amdgcn_workitem_id_z"    FIXED  "u:"    Axis(LocalId, 2);
    "__builtin_amdgcn_workgroup_id_x"   FIXED  "u:"    Axis(GroupId, 0);
    "__builtin_amdgcn_workgroup_id_y"   FIXED  "u:"    Axis(GroupId, 1);
    "__builtin_amdgcn_workgroup_id_z"   FIXED  "u:"    Axis(GroupId, 2);
    "__builtin_amdgcn_workgroup_size_x" FIXED  "u:"    Axis(LocalSize, 0);
    "__builtin_amdgcn_workgroup_size_y" FIXED  "u:"    Axis(LocalSize, 1);
    "__builtin_amdgcn_workgroup_size_z" FIXED  "u:"    Axis(LocalSize, 2);
    "__builtin_amdgcn_grid_size_x"      FIXED  "u:"    Axis(GlobalSize, 0);
    "__builtin_amdgcn_grid_size_y"      FIXED  "u:"    Axis(GlobalSize, 1);
    "__builtin_amdgcn_grid_size_z"      FIXED  "u:"    Axis(GlobalSize, 2);
    "__builtin_amdgcn_wavefrontsize"    FIXED  "u:"    Direct(SubGroupMaxSize);
    "__builtin_amdgcn_s_barrier"        FIXED  "v:"    General(group::barrier);
    "__builtin_amdgcn_readfirstlane"    INT    "T:T"   Direct(ReadFirst);
    "__builtin_amdgcn_readlane"         INT    "T:TT"  Binary(group::read);
    "__builtin_amdgcn_ballot_w32"       FIXED  "u:b"   Unary(group::wide_ballot);
    "__builtin_amdgcn_ballot_w64"       FIXED  "q:b"   Unary(group::wide_ballot);
    "__builtin_amdgcn_read_exec"        FIXED  "q:"    General(|call| group::active_items(call.emitter));
    "__builtin_amdgcn_alignbit"         UINT   "T:TTT" Direct(FunnelRight);
    "__builtin_amdgcn_alignbyte"        UINT   "T:TTT" Ternary(integer::align_bytes);
    "__builtin_amdgcn_ubfe"             UINT   "T:TTT" Ternary(integer::hardware_bitfield);
    "__builtin_amdgcn_sbfe"             INT    "T:Tuu" Ternary(integer::hardware_bitfield);
    "__builtin_amdgcn_lerp"             UINT   "T:TTT" Ternary(integer::average_bytes);
    "__builtin_amdgcn_sad_u8"           UINT   "T:TTT" Ternary(|x, y, sum| integer::differences(x, y, 8) + sum);
    "__builtin_amdgcn_sad_u16"          UINT   "T:TTT" Ternary(|x, y, sum| integer::differences(x, y, 16) + sum);
    "__builtin_amdgcn_msad_u8"          UINT   "T:TTT" Ternary(|x, y, sum| integer::masked_differences(x, y) + sum);
    "__builtin_amdgcn_rcpf"             FLOAT  "T:T"   Unary(float::approximate_reciprocal);
    "__builtin_amdgcn_rsqf"             FLOAT  "T:T"   Approximate(Rsqrt);
    "__builtin_amdgcn_sqrtf"            FLOAT  "T:T"   Approximate(Sqrt);
    "__builtin_amdgcn_exp2f"            FLOAT  "T:T"   Approximate(Exp2);
    "__builtin_amdgcn_logf"             FLOAT  "T:T"   Approximate(Log2);
    "__builtin_amdgcn_rcp"              DOUBLE "T:T"   Unary(float::approximate_reciprocal);
    "__builtin_amdgcn_rsq"              DOUBLE "T:T"   Approximate(Rsqrt);
    "__builtin_amdgcn_ldexpf"           FLOAT  "T:TN"  Direct(Ldexp);
    "__builtin_amdgcn_ldexp"            DOUBLE "T:TN"  Direct(Ldexp);
    "__builtin_amdgcn_frexp_mantf"      FLOAT  "T:T"   Direct(Mantissa);
    "__builtin_amdgcn_frexp_mant"       DOUBLE "T:T"   Direct(Mantissa);
    "__builtin_amdgcn_frexp_expf"       FLOAT  "N:T"   Direct(Exponent);
    "__builtin_amdgcn_frexp_exp"        DOUBLE "N:T"   Direct(Exponent);

    // AMDGPU's alone.
    "__builtin_amdgcn_mbcnt_lo"         FIXED  "u:uu"     Target("mbcnt.lo");
    "__builtin_amdgcn_mbcnt_hi"         FIXED  "u:uu"     Target("mbcnt.hi");
    "__builtin_amdgcn_ds_bpermute"      FIXED  "i:ii"     Target("ds.bpermute");
    "__builtin_amdgcn_ds_permute"       FIXED  "i:ii"     Target("ds.permute");
    "__builtin_amdgcn_ds_swizzle"       FIXED  "i:ii"     Target("ds.swizzle");
    "__builtin_amdgcn_mov_dpp"          FIXED  "i:iiiib"  Target("mov.dpp.i32");
    "__builtin_amdgcn_update_dpp"       FIXED  "i:iiiiib" Target("update.dpp.i32");
    "__builtin_amdgcn_writelane"        FIXED  "i:iii"    Target("writelane.i32");
    "__builtin_amdgcn_perm"             FIXED  "u:uuu"    Target("perm");
    "__builtin_amdgcn_fmed3f"           FIXED  "f:fff"    Target("fmed3.f32");
    "__builtin_amdgcn_fractf"           FIXED  "f:f"      Target("fract.f32");
    "__builtin_amdgcn_fract"            FIXED  "d:d"      Target("fract.f64");
    "__builtin_amdgcn_sinf"             FIXED  "f:f"      Target("sin.f32");
    "__builtin_amdgcn_cosf"             FIXED  "f:f"      Target("cos.f32");
    "__builtin_amdgcn_classf"           FIXED  "b:fi"     Target("class.f32");
    "__builtin_amdgcn_class"            FIXED  "b:di"     Target("class.f64");
    "__builtin_amdgcn_cubeid"           FIXED  "f:fff"    Target("cubeid");
    "__builtin_amdgcn_cubema"           FIXED  "f:fff"    Target("cubema");
    "__builtin_amdgcn_cubesc"           FIXED  "f:fff"    Target("cubesc");
    "__builtin_amdgcn_cubetc"           FIXED  "f:fff"    Target("cubetc");
    "__builtin_amdgcn_cvt_pkrtz"        HALF2  "T:ff"     Target("cvt.pkrtz");
    "__builtin_amdgcn_s_sleep"          FIXED  "v:i"      Target("s.sleep");
    "__builtin_amdgcn_s_waitcnt"        FIXED  "v:i"      Target("s.waitcnt");
    "__builtin_amdgcn_s_memtime"        FIXED  "q:"       Target("s.memtime");
    "__builtin_amdgcn_wave_barrier"     FIXED  "v:"       Target("wave.barrier");
};

#[cfg(test)]
mod tests;
