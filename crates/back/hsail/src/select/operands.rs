//! Where values are kept, and how instructions are appended that read and write them.

use std::fmt;
use std::rc::Rc;

use ir::{AddressSpace, Op, Type, Value};

use super::Selector;
use crate::machine::{Address, Class, Inst, Operand, Operands, Register};
use crate::opcodes::Opcode;

/// Where selection keeps an IR value.
#[derive(Clone)]
pub(super) enum Held {
    /// A constant stands for each member of a vector or aggregate too.
    Scalar(Operand),
    /// A pointer that is not computed until a use cannot fold it.
    Place(Address),
    Members(Rc<[Held]>),
}

/// A type modifier, such as `_u32`.
#[derive(Clone, Copy)]
pub(super) struct Typed(pub(super) char, pub(super) u32);

pub(super) const U32: Typed = Typed('u', 32);

impl fmt::Display for Typed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "_{}{}", self.0, self.1)
    }
}

impl Selector<'_, '_> {
    /// The bits of the register that holds a scalar.
    pub(super) fn width(&self, ty: Type) -> u32 {
        match self.scope.stored_bits(ty) {
            _ if ty == Type::BOOL => 1,
            bits => bits.max(32),
        }
    }

    /// `letter` is for integers. Floats have `f`.
    pub(super) fn typed(&self, letter: char, ty: Type) -> Typed {
        if ty.is_float() { Typed('f', ty.bits()) } else { Typed(letter, self.width(ty)) }
    }

    pub(super) fn new_register(&mut self, bits: u32) -> Register {
        self.virtual_count += 1;
        Register { class: Class::for_bits(bits), number: self.virtual_count - 1 }
    }

    pub(super) fn push(&mut self, opcode: Opcode, suffix: impl Into<String>, results: u8, operands: &[Operand]) {
        self.blocks[self.block].insts.push(Inst::new(opcode, suffix, results, operands, self.span));
    }

    /// Emits an instruction whose result has this many bits.
    pub(super) fn produce(&mut self, opcode: Opcode, suffix: String, bits: u32, sources: &[Operand]) -> Operand {
        let result = Operand::Register(self.new_register(bits));
        let operands: Operands = std::iter::once(result).chain(sources.iter().copied()).collect();
        self.push(opcode, suffix, 1, &operands);
        result
    }

    /// Emits an instruction whose only modifier is the type of its result.
    pub(super) fn compute(&mut self, opcode: Opcode, ty: Typed, sources: &[Operand]) -> Operand {
        self.produce(opcode, ty.to_string(), ty.1, sources)
    }

    /// Emits an instruction that names the type of its result, then that of its source.
    pub(super) fn convert(&mut self, opcode: Opcode, to: Typed, from: Typed, source: Operand) -> Operand {
        self.produce(opcode, format!("{to}{from}"), to.1, &[source])
    }

    /// Emits an instruction with a vector of results, and returns them.
    pub(super) fn produce_many(
        &mut self,
        opcode: Opcode,
        suffix: String,
        (count, bits): (usize, u32),
        sources: &[Operand],
    ) -> Operands {
        let results: Operands = (0..count).map(|_| Operand::Register(self.new_register(bits))).collect();
        let mut operands = vector(&results);
        let written = operands.len() as u8;
        operands.extend_from_slice(sources);
        self.push(opcode, suffix, written, &operands);
        results
    }

    pub(super) fn hold(&mut self, value: Value) -> Held {
        let func = self.func;
        match func.op(value) {
            Op::Const(bits) => Held::Scalar(Operand::Immediate(bits, func.ty(value).scalar())),
            Op::Undef => Held::Scalar(Operand::Immediate(0, func.ty(value).scalar())),
            Op::ConstAggregate => Held::Members(func.args(value).iter().map(|&member| self.hold(member)).collect()),
            Op::Global(global) => Held::Place(Address::of(self.scope.variable_of(global))),
            _ => self.held[value].clone().expect("a definition is selected before its uses"),
        }
    }

    pub(super) fn member_of(&mut self, whole: Value, index: u64) -> Held {
        member(&self.hold(whole), self.scope.module.types.member(self.func.ty(whole), index).0, index)
    }

    pub(super) fn operand(&mut self, value: Value) -> Operand {
        let held = self.hold(value);
        self.materialize(&held, self.func.ty(value))
    }

    pub(super) fn materialize(&mut self, held: &Held, ty: Type) -> Operand {
        match (held, ty) {
            // Address 0 is a real place in these segments.
            (
                Held::Scalar(Operand::Immediate(0, Type::Ptr(_))),
                Type::Ptr(space @ (AddressSpace::Local | AddressSpace::Private)),
            ) => self.produce(Opcode::NullPtr, format!("{}_u32", self.scope.segment(space)), 32, &[]),
            (&Held::Scalar(operand), _) => operand,
            (&Held::Place(address), _) => self.compute_address(address, self.width(ty)),
            (Held::Members(_), _) => unreachable!("only scalars are operands"),
        }
    }

    pub(super) fn register(&mut self, value: Value) -> Register {
        let operand = self.operand(value);
        self.in_register(operand, self.width(self.func.ty(value)))
    }

    pub(super) fn in_register(&mut self, operand: Operand, bits: u32) -> Register {
        operand.register().unwrap_or_else(|| {
            let register = self.new_register(bits);
            self.blocks[self.block].insts.push(Inst::copy(register, operand.untyped(), self.span));
            register
        })
    }
}

/// `ty` is the member's type. One that lies past the end is undefined.
pub(super) fn member(whole: &Held, ty: Type, index: u64) -> Held {
    let bits = match whole {
        Held::Members(members) if index < members.len() as u64 => return members[index as usize].clone(),
        &Held::Scalar(Operand::Immediate(bits, _)) => bits,
        _ => 0,
    };
    Held::Scalar(Operand::Immediate(bits, ty.scalar()))
}

/// Several operands go in parentheses.
pub(super) fn vector(lanes: &[Operand]) -> Operands {
    match lanes {
        [_] => Operands::from_slice(lanes),
        _ => [&[Operand::Open], lanes, &[Operand::Close]].into_iter().flatten().copied().collect(),
    }
}

pub(super) fn vector_modifier(lanes: usize) -> &'static str {
    ["", "_v2", "_v3", "_v4"][lanes - 1]
}
