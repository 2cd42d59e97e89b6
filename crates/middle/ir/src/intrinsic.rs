//! Operations that LLVM text writes as calls, one row each.
//!
//! An operation has a row if some target has an instruction for it, or if it cannot be said in
//! plain IR. Front ends expand all other builtins. A target takes the rows that it has, and leaves
//! the rest to the library.

use bitflags::bitflags;

use crate::op::keywords;

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Traits: u8 {
        /// Works lane by lane: every operand has as many lanes as the result.
        const LANEWISE = 1 << 0;
        /// The first two operands can be exchanged.
        const COMMUTES = 1 << 1;
        const READS = 1 << 2;
        /// Writes memory, or has another effect that must be kept.
        const WRITES = 1 << 3;
        /// Involves other work-items, so the set that reaches it together must not change.
        const CONVERGENT = 1 << 4;
        /// Work-items get different results from the same operands.
        const DIVERGENT = 1 << 5;
    }
}

bitflags! {
    /// The memory that a barrier orders, with OpenCL's numbers.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Fences: u64 {
        const LOCAL = 1;
        const GLOBAL = 2;
        const IMAGE = 4;
    }
}

macro_rules! intrinsics {
    ($($(#[$doc:meta])* $variant:ident $name:literal $signature:literal $($trait:ident)*;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Intrinsic { $($(#[$doc])* $variant),* }

        impl Intrinsic {
            pub const ALL: &[Intrinsic] = &[$(Intrinsic::$variant),*];

            /// The name in LLVM text, before the suffixes that spell its types.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            pub fn from_name(name: &str) -> Option<Intrinsic> {
                match name { $($name => Some(Intrinsic::$variant),)* _ => None }
            }

            /// A letter for the result, a colon, and a letter for each operand:
            ///
            /// | Letter | Type |
            /// | --- | --- |
            /// | `F`, `I`, `T` | floats, integers or anything, scalar or vector; the same at each use |
            /// | `n` | `i32`, with as many lanes as the result |
            /// | `c` | a constant `i32` |
            /// | `i`, `b`, `p` | any scalar integer, `i1`, any pointer |
            /// | `m`, `s` | an image, a sampler |
            /// | `v`, `?` | void, anything |
            /// | `*` | any further operands |
            pub fn signature(self) -> &'static str {
                [$($signature),*][self as usize]
            }

            pub fn traits(self) -> Traits {
                const TRAITS: &[Traits] = &[$(Traits::empty()$(.union(Traits::$trait))*),*];
                TRAITS[self as usize]
            }
        }
    };
}

intrinsics! {
    // Integers. All are defined for every input: `Abs` wraps, and zero has as many zeros as bits.
    Abs         "llvm.abs"         "I:I"    LANEWISE;
    SMin        "llvm.smin"        "I:II"   LANEWISE COMMUTES;
    SMax        "llvm.smax"        "I:II"   LANEWISE COMMUTES;
    UMin        "llvm.umin"        "I:II"   LANEWISE COMMUTES;
    UMax        "llvm.umax"        "I:II"   LANEWISE COMMUTES;
    SAddSat     "llvm.sadd.sat"    "I:II"   LANEWISE COMMUTES;
    UAddSat     "llvm.uadd.sat"    "I:II"   LANEWISE COMMUTES;
    SSubSat     "llvm.ssub.sat"    "I:II"   LANEWISE;
    USubSat     "llvm.usub.sat"    "I:II"   LANEWISE;
    SMulHi      "cl.smul_hi"       "I:II"   LANEWISE COMMUTES;
    UMulHi      "cl.umul_hi"       "I:II"   LANEWISE COMMUTES;
    /// Multiplies the low 24 bits of two `i32`, sign-extended.
    SMul24      "cl.smul24"        "I:II"   LANEWISE COMMUTES;
    /// Multiplies the low 24 bits of two `i32`.
    UMul24      "cl.umul24"        "I:II"   LANEWISE COMMUTES;
    Ctlz        "llvm.ctlz"        "I:I"    LANEWISE;
    Cttz        "llvm.cttz"        "I:I"    LANEWISE;
    Ctpop       "llvm.ctpop"       "I:I"    LANEWISE;
    ByteSwap    "llvm.bswap"       "I:I"    LANEWISE;
    BitReverse  "llvm.bitreverse"  "I:I"    LANEWISE;
    FunnelLeft  "llvm.fshl"        "I:III"  LANEWISE;
    FunnelRight "llvm.fshr"        "I:III"  LANEWISE;

    // Floats, with exact results.
    FAbs        "llvm.fabs"        "F:F"    LANEWISE;
    CopySign    "llvm.copysign"    "F:FF"   LANEWISE;
    FMin        "llvm.minnum"      "F:FF"   LANEWISE COMMUTES;
    FMax        "llvm.maxnum"      "F:FF"   LANEWISE COMMUTES;
    Floor       "llvm.floor"       "F:F"    LANEWISE;
    Ceil        "llvm.ceil"        "F:F"    LANEWISE;
    Trunc       "llvm.trunc"       "F:F"    LANEWISE;
    Rint        "llvm.rint"        "F:F"    LANEWISE;
    Round       "llvm.round"       "F:F"    LANEWISE;
    Fma         "llvm.fma"         "F:FFF"  LANEWISE COMMUTES;
    /// Fused or not, as the target prefers.
    FMulAdd     "llvm.fmuladd"     "F:FFF"  LANEWISE COMMUTES;
    Sqrt        "llvm.sqrt"        "F:F"    LANEWISE;
    Ldexp       "llvm.ldexp"       "F:Fn"   LANEWISE;
    /// The result of `frexp`. Zero, infinity and NaN give themselves.
    Mantissa    "cl.frexp_mant"    "F:F"    LANEWISE;
    /// The exponent from `frexp`. Zero, infinity and NaN give 0.
    Exponent    "cl.frexp_exp"     "n:F"    LANEWISE;
    Remainder   "cl.remainder"     "F:FF"   LANEWISE;
    /// The sign and the low seven bits of the quotient, from `remquo`.
    Quotient    "cl.remquo_quo"    "n:FF"   LANEWISE;
    NextAfter   "cl.nextafter"     "F:FF"   LANEWISE;

    // Floats, within OpenCL's ULP limits. With `Flags::APPROXIMATE` they are its `native_` functions.
    Rsqrt       "cl.rsqrt"         "F:F"    LANEWISE;
    Cbrt        "cl.cbrt"          "F:F"    LANEWISE;
    Hypot       "cl.hypot"         "F:FF"   LANEWISE COMMUTES;
    Exp         "llvm.exp"         "F:F"    LANEWISE;
    Exp2        "llvm.exp2"        "F:F"    LANEWISE;
    Exp10       "llvm.exp10"       "F:F"    LANEWISE;
    Expm1       "cl.expm1"         "F:F"    LANEWISE;
    Log         "llvm.log"         "F:F"    LANEWISE;
    Log2        "llvm.log2"        "F:F"    LANEWISE;
    Log10       "llvm.log10"       "F:F"    LANEWISE;
    Log1p       "cl.log1p"         "F:F"    LANEWISE;
    Pow         "llvm.pow"         "F:FF"   LANEWISE;
    Pown        "cl.pown"          "F:Fn"   LANEWISE;
    Powr        "cl.powr"          "F:FF"   LANEWISE;
    Rootn       "cl.rootn"         "F:Fn"   LANEWISE;
    Sin         "llvm.sin"         "F:F"    LANEWISE;
    Cos         "llvm.cos"         "F:F"    LANEWISE;
    Tan         "llvm.tan"         "F:F"    LANEWISE;
    Sinpi       "cl.sinpi"         "F:F"    LANEWISE;
    Cospi       "cl.cospi"         "F:F"    LANEWISE;
    Tanpi       "cl.tanpi"         "F:F"    LANEWISE;
    Asin        "llvm.asin"        "F:F"    LANEWISE;
    Acos        "llvm.acos"        "F:F"    LANEWISE;
    Atan        "llvm.atan"        "F:F"    LANEWISE;
    Atan2       "llvm.atan2"       "F:FF"   LANEWISE;
    Asinpi      "cl.asinpi"        "F:F"    LANEWISE;
    Acospi      "cl.acospi"        "F:F"    LANEWISE;
    Atanpi      "cl.atanpi"        "F:F"    LANEWISE;
    Atan2pi     "cl.atan2pi"       "F:FF"   LANEWISE;
    Sinh        "llvm.sinh"        "F:F"    LANEWISE;
    Cosh        "llvm.cosh"        "F:F"    LANEWISE;
    Tanh        "llvm.tanh"        "F:F"    LANEWISE;
    Asinh       "cl.asinh"         "F:F"    LANEWISE;
    Acosh       "cl.acosh"         "F:F"    LANEWISE;
    Atanh       "cl.atanh"         "F:F"    LANEWISE;
    Erf         "cl.erf"           "F:F"    LANEWISE;
    Erfc        "cl.erfc"          "F:F"    LANEWISE;
    Tgamma      "cl.tgamma"        "F:F"    LANEWISE;
    Lgamma      "cl.lgamma"        "F:F"    LANEWISE;

    // Where a work-item is. The result is `i32` or `i64`, and a dimension is 0, 1 or 2.
    GlobalId        "cl.get_global_id"           "i:c"  DIVERGENT;
    LocalId         "cl.get_local_id"            "i:c"  DIVERGENT;
    GroupId         "cl.get_group_id"            "i:c";
    GlobalSize      "cl.get_global_size"         "i:c";
    LocalSize       "cl.get_local_size"          "i:c";
    /// The size that the launch asked for. The last group may be smaller.
    EnqueuedLocalSize "cl.get_enqueued_local_size" "i:c";
    GroupCount      "cl.get_num_groups"          "i:c";
    GlobalOffset    "cl.get_global_offset"       "i:c";
    Dimensions      "cl.get_work_dim"            "i:";
    SubGroupLocalId "cl.get_sub_group_local_id"  "i:"   DIVERGENT;
    SubGroupId      "cl.get_sub_group_id"        "i:";
    SubGroupSize    "cl.get_sub_group_size"      "i:";
    SubGroupMaxSize "cl.get_max_sub_group_size"  "i:";
    EnqueuedSubGroupCount "cl.get_enqueued_num_sub_groups" "i:";
    SubGroupCount   "cl.get_num_sub_groups"      "i:";

    /// `[scope, fences]`: a [`Scope`](crate::Scope), and [`Fences`].
    Barrier     "cl.barrier"       "v:cc"     READS WRITES CONVERGENT;
    /// `[scope, operation, mode, value]`: a [`Scope`](crate::Scope), a [`GroupOp`] and a [`GroupMode`].
    /// In a sub-group only the active items take part.
    GroupFold   "cl.group_fold"    "T:cccT"   CONVERGENT DIVERGENT;
    /// `[scope, value, item]`: the value that the item with this linear id has. In a sub-group, items may
    /// ask for different ids.
    GroupRead   "cl.group_read"    "T:cTi"    CONVERGENT DIVERGENT;
    /// The value that the sub-group's first active item has.
    ReadFirst   "cl.read_first"    "T:T"      CONVERGENT;
    /// An `i64` or `<4 x i32>` with a bit for each active item of the sub-group that passes true.
    Ballot      "cl.ballot"        "I:b"      CONVERGENT;

    /// A generic pointer in the result's address space, or null if it points elsewhere.
    NarrowPointer "cl.narrow_pointer" "?:p";

    /// `[to, from, bytes, alignment]`
    MemCopy     "llvm.memcpy"      "v:ppic"   READS WRITES;
    /// `[to, from, bytes, alignment]`
    MemMove     "llvm.memmove"     "v:ppic"   READS WRITES;
    /// `[to, byte, bytes, alignment]`
    MemSet      "llvm.memset"      "v:piic"   WRITES;

    /// The sampler with these `CLK_` bits.
    Sampler     "cl.sampler"       "s:c";
    /// `[image, sampler, coordinates, is_signed]`: four floats or integers, or one float from a depth image.
    ImageSample "cl.image_sample"  "?:ms?c"   READS;
    /// `[image, coordinates, is_signed]`, giving what `ImageSample` gives.
    ImageRead   "cl.image_read"    "?:m?c"    READS;
    /// `[image, coordinates, texel, is_signed]`
    ImageWrite  "cl.image_write"   "v:m??c"   WRITES;
    /// `[image, axis]`: 0 width, 1 height, 2 depth, 3 the number of layers.
    ImageSize   "cl.image_size"    "i:mc";
    /// The `CLK_` constant of the channels' data type.
    ImageFormat "cl.image_format"  "i:m";
    /// The `CLK_` constant of the channels' order.
    ImageOrder  "cl.image_order"   "i:m";

    /// `[format, arguments...]`, promoted as in C.
    Printf      "cl.printf"        "i:p*"     READS WRITES DIVERGENT;
    Trap        "llvm.trap"        "v:"       WRITES;
}

keywords! {
    /// How [`Intrinsic::GroupFold`] combines values. `Add`, `Mul`, `Min` and `Max` take floats or signed integers.
    GroupOp { Add "add", Mul "mul", Min "min", Max "max", UMin "umin", UMax "umax", And "and", Or "or", Xor "xor" }
}

keywords! {
    /// Which items' values [`Intrinsic::GroupFold`] combines: all, those up to one's own, or those before it.
    GroupMode { Reduce "reduce", InclusiveScan "scan_inclusive", ExclusiveScan "scan_exclusive" }
}
