//! The operations, with what each carries besides its operands.

use bitflags::bitflags;

use crate::{Asm, Func, Global, Intrinsic, Type};

/// What a value is. Operands are listed in brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// The function's parameter with this index.
    Param(u32),
    /// The bits of a scalar, zero-extended. A vector has them in every lane. For a pointer, an
    /// aggregate or a handle they are 0: null, or all zeros.
    Const(u64),
    /// Stands for LLVM's `poison` too.
    Undef,
    /// `[members...]`, all constants: a vector whose lanes differ, an array or a struct. An integer
    /// that does not fit in `Const` has its 64-bit words as members, the lowest first.
    ConstAggregate,
    Global(Global),
    FunctionAddress(Func),

    /// `[left, right]`
    Binary(BinaryOp),
    /// `[value]`
    FNeg,
    /// `[left, right]`, integers or pointers
    ICmp(IntPredicate),
    /// `[left, right]`
    FCmp(FloatPredicate),
    /// `[value]`
    Cast(CastOp),
    /// `[condition, if_true, if_false]`
    Select,
    /// `[value]`
    Freeze,
    /// `[values...]`, with one value for each predecessor block, however many edges come from it.
    Phi,

    /// `[members...]`: builds a vector, array or struct. LLVM writes it as a chain of inserts.
    Compose,
    /// `[vector, index]`
    ExtractElement,
    /// `[vector, lane, index]`
    InsertElement,
    /// `[first, second, mask]`; see [`Function::shuffle_mask`](crate::Function::shuffle_mask).
    ShuffleVector,
    /// `[aggregate]`, one level deep
    ExtractValue(u32),
    /// `[aggregate, member]`, one level deep
    InsertValue(u32),

    /// Private memory of a fixed size. It lasts for the whole call, wherever the instruction stands.
    Alloca(Type, Align),
    /// `[pointer]`
    Load(Access),
    /// `[value, pointer]`
    Store(Access),
    /// `[pointer, indices...]`, stepping through this type. Indices are signed.
    Gep(Type),
    /// `[pointer, value]`; gives the old value.
    AtomicRmw(AtomicOp, Access),
    /// `[pointer, expected, new]`; unlike LLVM's it gives only the old value.
    CmpXchg(Access),
    /// Orders all kinds of memory, images included.
    Fence(Ordering, Scope),

    /// `[arguments...]`
    Call(Func),
    /// `[arguments...]`
    Intrinsic(Intrinsic),
    /// `[inputs...]`; gives its outputs, as a struct if there are several.
    InlineAsm(Asm),

    /// To its one target.
    Jump,
    /// `[condition]`: to the first target if true, else to the second.
    Branch,
    /// `[value, case constants...]`; the targets are the default, then one for each case.
    Switch,
    /// `[]` or `[value]`
    Return,
    Unreachable,
}

impl Op {
    /// The operation that gives the same result when the first two operands change places.
    pub fn swapped(self) -> Option<Op> {
        match self {
            Op::Binary(binary) if binary.commutes() => Some(self),
            Op::Intrinsic(intrinsic) if intrinsic.traits().contains(crate::Traits::COMMUTES) => Some(self),
            Op::ICmp(predicate) => Some(Op::ICmp(predicate.swapped())),
            Op::FCmp(predicate) => Some(Op::FCmp(predicate.swapped())),
            _ => None,
        }
    }

    pub fn is_terminator(self) -> bool {
        matches!(self, Op::Jump | Op::Branch | Op::Switch | Op::Return | Op::Unreachable)
    }

    /// Constants belong to no block, and equal ones are the same [`Value`](crate::Value).
    pub fn is_constant(self) -> bool {
        matches!(self, Op::Const(_) | Op::Undef | Op::ConstAggregate | Op::Global(_) | Op::FunctionAddress(_))
    }

    /// How a load, store or atomic goes to memory.
    pub fn access(self) -> Option<Access> {
        match self {
            Op::Load(access) | Op::Store(access) | Op::AtomicRmw(_, access) | Op::CmpXchg(access) => Some(access),
            _ => None,
        }
    }

    /// The ordering and the scope, if this is an atomic access.
    pub fn atomicity(self) -> Option<(Ordering, Scope)> {
        let is_update = matches!(self, Op::AtomicRmw(..) | Op::CmpXchg(_));
        self.access()?.atomic.or(is_update.then_some((Ordering::Relaxed, Scope::System)))
    }

    pub fn is_instruction(self) -> bool {
        !self.is_constant() && !matches!(self, Op::Param(_))
    }
}

/// Declares an enum whose variants have a word in LLVM's syntax.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $word:literal),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name { $($variant),* }

        impl $name {
            /// Every variant, at the index that `as usize` gives it.
            pub const ALL: &[$name] = &[$($name::$variant),*];

            pub fn keyword(self) -> &'static str {
                match self { $($name::$variant => $word),* }
            }

            pub fn from_keyword(word: &str) -> Option<$name> {
                match word { $($word => Some($name::$variant),)* _ => None }
            }
        }
    };
}
pub(crate) use keywords;

keywords! {
    /// A shift by the width or more, and a division by zero, give an unspecified value. Neither traps.
    BinaryOp {
        Add "add", Sub "sub", Mul "mul", UDiv "udiv", SDiv "sdiv", URem "urem", SRem "srem",
        Shl "shl", LShr "lshr", AShr "ashr", And "and", Or "or", Xor "xor",
        FAdd "fadd", FSub "fsub", FMul "fmul", FDiv "fdiv", FRem "frem",
    }
}

impl BinaryOp {
    pub fn is_float(self) -> bool {
        self >= BinaryOp::FAdd
    }

    pub fn commutes(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Mul | And | Or | Xor | FAdd | FMul)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr)
    }

    pub fn is_integer_division(self) -> bool {
        matches!(self, BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem)
    }
}

keywords! {
    CastOp {
        Trunc "trunc", ZExt "zext", SExt "sext", FpTrunc "fptrunc", FpExt "fpext",
        FpToUi "fptoui", FpToSi "fptosi", UiToFp "uitofp", SiToFp "sitofp",
        PtrToInt "ptrtoint", IntToPtr "inttoptr", Bitcast "bitcast", AddrSpaceCast "addrspacecast",
    }
}

keywords! {
    IntPredicate {
        Eq "eq", Ne "ne", Ugt "ugt", Uge "uge", Ult "ult", Ule "ule", Sgt "sgt", Sge "sge", Slt "slt", Sle "sle",
    }
}

impl IntPredicate {
    /// True exactly when this one is false.
    pub fn inverse(self) -> IntPredicate {
        use IntPredicate::*;
        [Ne, Eq, Ule, Ult, Uge, Ugt, Sle, Slt, Sge, Sgt][self as usize]
    }

    /// The same test with the operands exchanged.
    pub fn swapped(self) -> IntPredicate {
        use IntPredicate::*;
        [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge][self as usize]
    }

    pub fn unsigned(self) -> IntPredicate {
        if self.is_signed() { IntPredicate::ALL[self as usize - 4] } else { self }
    }

    pub fn is_signed(self) -> bool {
        self >= IntPredicate::Sgt
    }

    pub fn is_equality(self) -> bool {
        self <= IntPredicate::Ne
    }
}

keywords! {
    /// A variant's number is the set of outcomes that make it true: 1 equal, 2 greater, 4 less, 8 unordered.
    FloatPredicate {
        False "false", Oeq "oeq", Ogt "ogt", Oge "oge", Olt "olt", Ole "ole", One "one", Ord "ord",
        Uno "uno", Ueq "ueq", Ugt "ugt", Uge "uge", Ult "ult", Ule "ule", Une "une", True "true",
    }
}

impl FloatPredicate {
    /// True exactly when this one is false.
    pub fn inverse(self) -> FloatPredicate {
        FloatPredicate::ALL[self as usize ^ 0b1111]
    }

    /// The same test with the operands exchanged.
    pub fn swapped(self) -> FloatPredicate {
        let outcomes = self as usize;
        FloatPredicate::ALL[outcomes & 0b1001 | (outcomes & 2) << 1 | (outcomes & 4) >> 1]
    }
}

keywords! {
    AtomicOp {
        Xchg "xchg", Add "add", Sub "sub", And "and", Nand "nand", Or "or", Xor "xor",
        SMax "max", SMin "min", UMax "umax", UMin "umin", IncWrap "uinc_wrap", DecWrap "udec_wrap",
        FAdd "fadd", FSub "fsub", FMax "fmax", FMin "fmin",
    }
}

keywords! {
    Ordering { Relaxed "monotonic", Acquire "acquire", Release "release", AcqRel "acq_rel", SeqCst "seq_cst" }
}

impl Ordering {
    pub fn acquires(self) -> bool {
        matches!(self, Ordering::Acquire | Ordering::AcqRel | Ordering::SeqCst)
    }

    pub fn releases(self) -> bool {
        self >= Ordering::Release
    }

    /// A comparison that fails writes nothing, so it cannot release.
    pub fn on_failure(self) -> Ordering {
        match self {
            Ordering::Release => Ordering::Relaxed,
            Ordering::AcqRel => Ordering::Acquire,
            same => same,
        }
    }

    /// An exchange has one ordering here, which must serve both when it succeeds and when it fails.
    pub fn covering(self, failure: Ordering) -> Ordering {
        match (self, failure) {
            (Ordering::Relaxed, _) | (_, Ordering::SeqCst) => failure,
            (Ordering::Release, Ordering::Acquire) => Ordering::AcqRel,
            _ => self,
        }
    }
}

keywords! {
    /// Which work-items an atomic, a fence or a group operation concerns.
    Scope { Item "singlethread", SubGroup "subgroup", WorkGroup "workgroup", Device "device", System "" }
}

/// A power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Align {
    log2: u8,
}

impl Align {
    pub const BYTE: Align = Align { log2: 0 };

    /// The largest power of two, up to 2^32, that divides `bytes`.
    pub const fn of(bytes: u64) -> Align {
        Align { log2: (bytes | 1 << 32).trailing_zeros() as u8 }
    }

    pub const fn bytes(self) -> u64 {
        1 << self.log2
    }

    /// What is known of an address `offset` bytes after one with this alignment.
    pub fn at_offset(self, offset: u64) -> Align {
        self.min(Align::of(offset))
    }

    pub fn round_up(self, offset: u64) -> u64 {
        offset.checked_next_multiple_of(self.bytes()).unwrap_or(u64::MAX)
    }
}

/// How memory is read or written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub align: Align,
    pub volatile: bool,
    pub atomic: Option<(Ordering, Scope)>,
    /// The data will not be used again soon, so caches need not keep it.
    pub nontemporal: bool,
}

impl Access {
    pub fn plain(align: Align) -> Access {
        Access { align, volatile: false, atomic: None, nontemporal: false }
    }

    pub fn atomic(align: Align, ordering: Ordering, scope: Scope) -> Access {
        Access { atomic: Some((ordering, scope)), ..Access::plain(align) }
    }

    /// Whether the access may be moved, merged, split or removed.
    pub fn is_plain(self) -> bool {
        !self.volatile && self.atomic.is_none()
    }

    pub fn at_offset(self, offset: u64) -> Access {
        Access { align: self.align.at_offset(offset), ..self }
    }
}

bitflags! {
    /// Promises and permissions on an instruction. Dropping one is always correct.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        const NO_UNSIGNED_WRAP = 1 << 0;
        const NO_SIGNED_WRAP = 1 << 1;
        /// A division or a right shift drops no set bit, or a 24-bit product cuts nothing from its factors.
        const EXACT = 1 << 2;
        /// An `or` whose operands share no bit, so that it is also an `add`.
        const DISJOINT = 1 << 3;
        const IN_BOUNDS = 1 << 4;
        const REASSOCIATE = 1 << 5;
        const NO_NANS = 1 << 6;
        const NO_INFINITIES = 1 << 7;
        const NO_SIGNED_ZEROS = 1 << 8;
        const ALLOW_RECIPROCAL = 1 << 9;
        const CONTRACT = 1 << 10;
        /// Any approximation will do, as for OpenCL's `native_` functions.
        const APPROXIMATE = 1 << 11;
        /// A `float` division may be 2.5 ULP off and a square root 3, as OpenCL allows. LLVM's `!fpmath`.
        const OPENCL_ACCURACY = 1 << 12;
        /// A load that sees what memory held when the kernel started. A later store may still change it.
        const INVARIANT = 1 << 13;
        /// LLVM's `tail`, kept only to be printed again.
        const TAIL_CALL = 1 << 14;
        /// The result may be 8192 ULP off, as for OpenCL's `half_` functions.
        const HALF_ACCURACY = 1 << 15;
        /// Every item of the sub-group reaches this operation, as plain `cl_khr_subgroups` requires.
        const WHOLE_SUB_GROUP = 1 << 16;

        const FAST = Self::REASSOCIATE.bits() | Self::NO_NANS.bits() | Self::NO_INFINITIES.bits()
            | Self::NO_SIGNED_ZEROS.bits() | Self::ALLOW_RECIPROCAL.bits() | Self::CONTRACT.bits()
            | Self::APPROXIMATE.bits();
    }
}
