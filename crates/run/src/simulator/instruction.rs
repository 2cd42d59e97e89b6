//! A decoded instruction.

use ir::Span;
use smallvec::SmallVec;

use super::alu::{Alu, Number};
use crate::InstructionKind;

/// Registers in one numbering: SGPRs, then the special ones, then VGPRs, then AGPRs.
pub(super) type Register = u16;

pub(super) const SGPR_COUNT: Register = 106;
pub(super) const VCC: Register = 106;
pub(super) const TTMP: Register = 108;
pub(super) const M0: Register = 124;
pub(super) const EXEC: Register = 126;
pub(super) const FLAT_SCRATCH: Register = 128;
pub(super) const XNACK_MASK: Register = 130;
pub(super) const SCC: Register = 132;
pub(super) const VGPR: Register = 256;
pub(super) const AGPR: Register = 512;
pub(super) const REGISTER_COUNT: usize = 768;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Source {
    /// The first, and how many.
    Registers(Register, u16),
    Int(i64),
    Float(f64),
    /// `off` or `null`: reads as zero, and swallows what is written.
    Nothing,
}

/// Part of a register, as SDWA, `op_sel` and `v0.h` choose it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Field {
    pub(super) shift: u32,
    pub(super) bits: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Operand {
    pub(super) source: Source,
    pub(super) field: Option<Field>,
    pub(super) negates: bool,
    pub(super) takes_magnitude: bool,
    pub(super) sign_extends: bool,
}

impl Operand {
    pub(super) const fn plain(source: Source) -> Operand {
        Operand { source, field: None, negates: false, takes_magnitude: false, sign_extends: false }
    }

    pub(super) fn registers(&self) -> std::ops::Range<Register> {
        if let Source::Registers(first, count) = self.source { first..first + count } else { 0..0 }
    }

    pub(super) fn is_vector(&self) -> bool {
        self.registers().start >= VGPR
    }
}

/// What follows the operands: `offset:4`, `clamp`, `vmcnt(0)`. A list such as `op_sel:[0,1]` is a set of bits.
#[derive(Clone, Debug, Default)]
pub(super) struct Modifiers(pub(super) Vec<(Box<str>, i64)>);

impl Modifiers {
    pub(super) fn get(&self, name: &str) -> Option<i64> {
        self.0.iter().find(|(known, _)| &**known == name).map(|&(_, value)| value)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub(super) fn number(&self, name: &str) -> i64 {
        self.get(name).unwrap_or(0)
    }
}

#[derive(Clone)]
pub(super) struct Instruction {
    pub(super) mnemonic: Box<str>,
    pub(super) action: Action,
    pub(super) kind: InstructionKind,
    /// What is written, then what is read.
    pub(super) results: SmallVec<[Operand; 2]>,
    pub(super) sources: SmallVec<[Operand; 4]>,
    pub(super) modifiers: Modifiers,
    pub(super) span: Span,
    pub(super) address: u64,
}

#[derive(Clone)]
pub(super) enum Action {
    Vector(Alu),
    /// Two operations that read before either writes.
    Dual(Box<[Instruction; 2]>),
    Scalar(Alu, SccRule),
    /// `s_and_saveexec_b64` and its kin.
    SaveExec(Alu),
    Lane(LaneOp),
    Memory(Transfer),
    Image(ImageOp),
    Control(Control),
    Export,
    /// The error to give if the instruction is reached.
    Invalid(Box<str>),
}

/// What a scalar operation leaves in SCC.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SccRule {
    Keep,
    NonZero,
    /// The exact result does not fit its type.
    Overflow,
    /// A minimum or maximum chose its first operand.
    First,
}

/// What moves data between lanes or registers, with no arithmetic.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LaneOp {
    Read,
    ReadFirst,
    Write,
    Swap,
    /// Relative to M0: the source, the result, or both.
    MoveRelative {
        source: bool,
        result: bool,
    },
    Permute16 {
        across_rows: bool,
    },
    Permute64,
    /// `ds_bpermute_b32`
    Gather,
    /// `ds_permute_b32`
    Scatter,
    Swizzle,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Path {
    Scalar,
    ScalarBuffer,
    Buffer,
    Flat,
    Global,
    Scratch,
    Lds,
}

#[derive(Clone, Copy)]
pub(super) struct Transfer {
    pub(super) path: Path,
    pub(super) operation: Operation,
    /// Of one access.
    pub(super) bytes: u32,
    /// `ds_read2` and `ds_write2` make two accesses, whose offsets count in this many bytes.
    pub(super) pair_stride: Option<u32>,
    /// The half of a register that a `d16` access uses.
    pub(super) half: Option<Field>,
}

#[derive(Clone, Copy)]
pub(super) enum Operation {
    Load {
        signed: bool,
    },
    Store,
    Atomic(ir::AtomicOp, Number),
    /// Whether the new value is the first data operand, or the expected one is.
    CompareSwap {
        new_first: bool,
    },
    ReverseSubtract,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ImageOp {
    Load,
    Store,
    Sample(Sampling),
    Size,
    Atomic(ir::AtomicOp),
    CompareSwap,
}

/// What a sampling instruction's mnemonic adds. The operands that these bring come before the coordinates, in this order.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Sampling {
    pub(super) has_offsets: bool,
    pub(super) has_bias: bool,
    pub(super) compares: bool,
    pub(super) has_gradients: bool,
    /// It gives one channel of four texels.
    pub(super) gathers: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Control {
    /// Goes to the first source, if the second is zero or not as this says.
    Branch {
        if_zero: bool,
    },
    GetPc,
    SetPc,
    Barrier,
    Wait,
    Nop,
    ReadClock,
    GetRegister,
    SetRegister,
    SetDenormals,
    IndexOn,
    IndexOff,
    /// Cache control and hints, which change nothing here.
    Hint,
    Trap,
    End,
}
