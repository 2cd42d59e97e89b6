//! HSAIL code as data. It keeps the IR's blocks, and is in SSA form until registers are allocated.

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use ir::analysis::Loops;
use ir::{Block, Listing, Result, Span, Type};
use smallvec::SmallVec;

use crate::opcodes::Opcode;

/// A register file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Control,
    Single,
    Double,
}

impl Class {
    pub(crate) const ALL: [Class; 3] = [Class::Control, Class::Single, Class::Double];

    pub(crate) fn for_bits(bits: u32) -> Class {
        match bits {
            1 => Class::Control,
            64 => Class::Double,
            _ => Class::Single,
        }
    }

    pub(crate) fn bits(self) -> u32 {
        [1, 32, 64][self as usize]
    }
}

/// Before allocation, numbers are unique across all classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Register {
    pub(crate) class: Class,
    pub(crate) number: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Variable(u32);
entity_impl!(Variable, "variable");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Segment {
    Flat,
    Global,
    Readonly,
    Group,
    Private,
    Kernarg,
    Arg,
    Spill,
}

pub(crate) struct VariableData {
    /// With its `%` or `&`.
    pub(crate) name: String,
    pub(crate) segment: Segment,
    pub(crate) size: u64,
}

impl VariableData {
    /// Whether it is a kernel's argument or a variable of one function, whose name is free to choose.
    pub(crate) fn is_renamable(&self) -> bool {
        matches!(self.segment, Segment::Kernarg | Segment::Private) && self.name.starts_with('%')
    }
}

pub(crate) type Variables = PrimaryMap<Variable, VariableData>;

/// The sum of its parts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Address {
    pub(crate) variable: Option<Variable>,
    pub(crate) register: Option<Register>,
    pub(crate) offset: i64,
}

impl Address {
    pub(crate) fn of(variable: Variable) -> Address {
        Address { variable: Some(variable), ..Address::default() }
    }

    pub(crate) fn plus(self, bytes: u64) -> Address {
        Address { offset: self.offset.wrapping_add(bytes as i64), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    Register(Register),
    /// The type decides how the bits are spelled.
    Immediate(u64, Type),
    WaveSize,
    Address(Address),
    Label(Block),
    /// The parentheses around a vector of operands.
    Open,
    Close,
}

impl Operand {
    pub(crate) fn u32(value: u64) -> Operand {
        Operand::Immediate(value, Type::I32)
    }

    /// For an instruction of a `b` type, which takes no `f16` constant.
    pub(crate) fn untyped(self) -> Operand {
        if let Operand::Immediate(bits, Type::Half) = self { Operand::u32(bits) } else { self }
    }

    pub(crate) fn register_mut(&mut self) -> Option<&mut Register> {
        match self {
            Operand::Register(register) | Operand::Address(Address { register: Some(register), .. }) => Some(register),
            _ => None,
        }
    }

    pub(crate) fn register(mut self) -> Option<Register> {
        self.register_mut().copied()
    }
}

pub(crate) type Operands = SmallVec<[Operand; 4]>;

#[derive(Clone)]
pub(crate) struct Inst {
    pub(crate) opcode: Opcode,
    /// What follows the opcode's name: modifiers and types, each after a `_`.
    pub(crate) suffix: String,
    pub(crate) operands: Operands,
    /// How many of the first operands are written.
    pub(crate) results: u8,
    pub(crate) span: Span,
}

impl Inst {
    pub(crate) fn new(
        opcode: Opcode,
        suffix: impl Into<String>,
        results: u8,
        operands: &[Operand],
        span: Span,
    ) -> Inst {
        Inst { opcode, suffix: suffix.into(), operands: Operands::from_slice(operands), results, span }
    }

    pub(crate) fn copy(to: Register, from: Operand, span: Span) -> Inst {
        Inst::new(Opcode::Mov, format!("_b{}", to.class.bits()), 1, &[Operand::Register(to), from], span)
    }

    pub(crate) fn written(&self) -> impl Iterator<Item = Register> {
        self.operands[..self.results.into()].iter().filter_map(|operand| operand.register())
    }

    pub(crate) fn read(&self) -> impl Iterator<Item = Register> {
        self.operands[self.results.into()..].iter().filter_map(|operand| operand.register())
    }
}

/// Where control goes after a block's instructions.
#[derive(Clone, Copy, Default)]
pub(crate) enum Exit {
    /// The instructions say it all.
    #[default]
    Written,
    Jump(Block),
    Branch {
        condition: Register,
        targets: [Block; 2],
    },
}

/// A way to negate a condition in place.
pub(crate) struct Inversion {
    pub(crate) changes: Vec<Opposite>,
    /// The blocks that end in a branch on it, which is all that reads it.
    pub(crate) branches: SmallVec<[Block; 2]>,
}

/// What the instruction with this index in a block becomes when a condition is negated.
pub(crate) struct Opposite {
    pub(crate) block: Block,
    pub(crate) index: usize,
    pub(crate) opcode: Opcode,
    pub(crate) suffix: String,
}

#[derive(Clone, Default)]
pub(crate) struct MachineBlock {
    /// Empty if nothing jumps here.
    pub(crate) label: String,
    pub(crate) phis: Vec<Register>,
    pub(crate) insts: Vec<Inst>,
    /// What the next block's phis take, all at once. Selection gives them only to a block that ends in a jump.
    pub(crate) copies: Vec<(Register, Operand)>,
    pub(crate) exit: Exit,
    pub(crate) exit_span: Span,
}

pub(crate) struct Code {
    /// From the signature to the last variable.
    pub(crate) head: Listing,
    /// A reverse postorder, with each loop in one piece.
    pub(crate) layout: Vec<Block>,
    pub(crate) blocks: SecondaryMap<Block, MachineBlock>,
    pub(crate) loops: Loops,
    pub(crate) inversions: Vec<Inversion>,
    pub(crate) virtual_count: u32,
    /// How many registers of each class are in use after allocation.
    pub(crate) register_counts: [u32; 3],
}

pub(crate) struct Program {
    /// The module's header, variables and declarations.
    pub(crate) head: Listing,
    pub(crate) variables: Variables,
    pub(crate) functions: Vec<Code>,
}

impl Program {
    pub(crate) fn edit_all(&mut self, edit: fn(&mut Code, &mut Variables)) -> Result {
        self.functions.iter_mut().for_each(|code| edit(code, &mut self.variables));
        Ok(())
    }
}
