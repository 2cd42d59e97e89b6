//! Arithmetic.

use ir::{BinaryOp, Flags, Type, Value};

use super::Selector;
use super::operands::Typed;
use super::patterns::Pattern;
use crate::machine::{Operand, Operands};
use crate::opcodes::Opcode;

impl Selector<'_, '_> {
    /// An instruction that takes the IR's operands as they are. `letter` is the kind of an integer type.
    pub(super) fn lanewise(&mut self, inst: Value, opcode: Opcode, letter: char) -> Operand {
        let sources: Operands = self.func.args(inst).iter().map(|&arg| self.operand(arg)).collect();
        self.arithmetic(opcode, self.typed(letter, self.func.ty(inst)), &sources)
    }

    fn arithmetic(&mut self, opcode: Opcode, ty: Typed, sources: &[Operand]) -> Operand {
        use Opcode::{Add, Div, Fma, Mad, Mul, Sqrt, Sub};
        if self.func.attributes.subnormals.flushes_float
            && matches!((ty, opcode), (Typed('f', 32), Add | Sub | Mul | Div | Fma | Mad | Sqrt))
        {
            return self.produce(opcode, format!("_ftz{ty}"), ty.1, sources);
        }
        self.compute(opcode, ty, sources)
    }

    pub(super) fn binary(&mut self, inst: Value, op: BinaryOp) -> Operand {
        let (func, [left, mut right]) = (self.func, self.func.operands(inst));
        match self.patterns.of(inst) {
            Some(Pattern::MultiplyAdd { opcode, letter, args }) => {
                let sources = args.map(|arg| self.operand(arg));
                return self.compute(opcode, self.typed(letter, func.ty(inst)), &sources);
            }
            Some(Pattern::Field { source, offset, width, letter }) => {
                let sources = [self.operand(source), Operand::u32(offset.into()), Operand::u32(width.into())];
                return self.compute(Opcode::BitExtract, self.typed(letter, func.ty(inst)), &sources);
            }
            Some(Pattern::WrappingShift { count }) => right = count,
            None => {}
        }
        let (opcode, letter, args): (_, _, &[Value]) = match op {
            BinaryOp::FDiv if func.ty(inst) == Type::Float && func.flags(inst).contains(Flags::APPROXIMATE) => {
                return self.divide_roughly(left, right);
            }
            BinaryOp::Sub if func.as_int(left) == Some(0) => (Opcode::Neg, 's', &[right]),
            BinaryOp::Xor if func.as_int(right) == Some(-1) => (Opcode::Not, 'b', &[left]),
            BinaryOp::Add | BinaryOp::FAdd => (Opcode::Add, 'u', &[left, right]),
            BinaryOp::Sub | BinaryOp::FSub => (Opcode::Sub, 'u', &[left, right]),
            BinaryOp::Mul | BinaryOp::FMul => (Opcode::Mul, 'u', &[left, right]),
            BinaryOp::UDiv | BinaryOp::FDiv => (Opcode::Div, 'u', &[left, right]),
            BinaryOp::SDiv => (Opcode::Div, 's', &[left, right]),
            BinaryOp::URem => (Opcode::Rem, 'u', &[left, right]),
            BinaryOp::SRem => (Opcode::Rem, 's', &[left, right]),
            BinaryOp::And => (Opcode::And, 'b', &[left, right]),
            BinaryOp::Or => (Opcode::Or, 'b', &[left, right]),
            BinaryOp::Xor => (Opcode::Xor, 'b', &[left, right]),
            BinaryOp::Shl => (Opcode::Shl, 'u', &[left, right]),
            BinaryOp::LShr => (Opcode::Shr, 'u', &[left, right]),
            BinaryOp::AShr => (Opcode::Shr, 's', &[left, right]),
            BinaryOp::FRem => unreachable!("the library expands frem"),
        };
        let mut sources: Operands = args.iter().map(|&arg| self.operand(arg)).collect();
        let ty = self.typed(letter, func.ty(inst));
        if op.is_shift() {
            sources[1] = self.resize(sources[1], ty.1, 32);
        }
        self.arithmetic(opcode, ty, &sources)
    }

    fn divide_roughly(&mut self, dividend: Value, divisor: Value) -> Operand {
        let [left, right] = [dividend, divisor].map(|value| self.operand(value));
        let reciprocal = self.compute(Opcode::NRcp, Typed('f', 32), &[right]);
        if self.func.as_float(dividend) == Some(1.0) {
            return reciprocal;
        }
        self.arithmetic(Opcode::Mul, Typed('f', 32), &[left, reciprocal])
    }
}
