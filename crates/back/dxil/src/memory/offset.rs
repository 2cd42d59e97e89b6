//! Byte offsets that keep their scale in sight, so that an array's index needs no shift back.

use ir::{Align, BinaryOp, Builder, CastOp, Op, Step, Type, Value};

/// How far to look through 64-bit arithmetic for a 32-bit form of it.
const NARROWING_DEPTH: u32 = 5;

#[derive(Clone, Copy)]
pub(crate) struct Offset {
    /// An `i32`, and how far it is shifted left.
    scaled: Option<(Value, u32)>,
    constant: i64,
}

impl Offset {
    pub(crate) fn constant(constant: i64) -> Offset {
        Offset { scaled: None, constant }
    }

    pub(crate) fn variable(bytes: Value) -> Offset {
        Offset { scaled: Some((bytes, 0)), constant: 0 }
    }

    pub(crate) fn plus(self, bytes: u64) -> Offset {
        Offset { constant: self.constant.wrapping_add(bytes as i64), ..self }
    }

    pub(crate) fn as_constant(self) -> Option<i64> {
        self.scaled.is_none().then_some(self.constant)
    }

    pub(crate) fn known_align(self) -> Align {
        Align::of(self.constant as u64 | self.scaled.map_or(0, |(_, shift)| 1 << shift))
    }

    pub(crate) fn advance(mut self, builder: &mut Builder<'_>, step: Step) -> Offset {
        let (mut index, mut stride) = match step {
            Step::Bytes(bytes) => return self.plus(bytes as u64),
            Step::Scaled(index, stride) => (narrow(builder, index, NARROWING_DEPTH), stride),
        };
        for _ in 0..NARROWING_DEPTH {
            let (Op::Binary(op), &[left, right]) = (builder.op(index), builder.args(index)) else { break };
            (index, stride) = match (op, builder.as_int(left), builder.as_int(right)) {
                (BinaryOp::Shl, _, Some(count @ 0..32)) => (left, stride << count),
                (BinaryOp::Mul, _, Some(factor)) => (left, stride.wrapping_mul(factor as u64)),
                (BinaryOp::Add, Some(0), _) => (right, stride),
                (BinaryOp::Add, _, Some(addend)) => {
                    self = self.plus(stride.wrapping_mul(addend as u64));
                    (left, stride)
                }
                _ => break,
            };
        }
        if let Some(count) = builder.as_int(index) {
            return self.plus(stride.wrapping_mul(count as u64));
        }
        let shift = stride.trailing_zeros().min(self.scaled.map_or(16, |(_, shift)| shift));
        let mut sum = multiply(builder, index, stride >> shift);
        if let Some((earlier, earlier_shift)) = self.scaled {
            let earlier = multiply(builder, earlier, 1 << (earlier_shift - shift));
            sum = builder.binary(BinaryOp::Add, earlier, sum);
        }
        Offset { scaled: Some((sum, shift)), ..self }
    }

    pub(crate) fn bytes(self, builder: &mut Builder<'_>) -> Value {
        self.in_units(builder, 1)
    }

    /// The index of the unit, of a power of two bytes, that holds this byte.
    pub(crate) fn in_units(self, builder: &mut Builder<'_>, unit: u64) -> Value {
        let (log2, constant) = (unit.ilog2(), self.constant >> unit.ilog2());
        match self.scaled {
            None => builder.int(Type::I32, constant),
            Some((value, shift)) if shift >= log2 => {
                let index = multiply(builder, value, 1 << (shift - log2));
                if constant == 0 { index } else { builder.binary_imm(BinaryOp::Add, index, constant) }
            }
            Some(_) => {
                let bytes = self.bytes(builder);
                builder.binary_imm(BinaryOp::LShr, bytes, log2.into())
            }
        }
    }

    /// The start of the unit that holds this byte, and the byte's first bit in it, as an `i32`.
    pub(crate) fn split(self, builder: &mut Builder<'_>, unit: u64) -> (Offset, Value) {
        let mask = unit as i64 - 1;
        if self.scaled.is_none_or(|(_, shift)| shift >= unit.ilog2()) {
            return (
                Offset { constant: self.constant & !mask, ..self },
                builder.int(Type::I32, 8 * (self.constant & mask)),
            );
        }
        let bytes = self.bytes(builder);
        let (index, byte) = (
            builder.binary_imm(BinaryOp::LShr, bytes, unit.ilog2().into()),
            builder.binary_imm(BinaryOp::And, bytes, mask),
        );
        (Offset { scaled: Some((index, unit.ilog2())), constant: 0 }, builder.binary_imm(BinaryOp::Shl, byte, 3))
    }
}

fn multiply(builder: &mut Builder<'_>, value: Value, factor: u64) -> Value {
    let (value, factor) = match (builder.op(value), builder.args(value)) {
        (Op::Binary(BinaryOp::Mul), &[inner, by]) if factor != 1 => {
            builder.as_bits(by).map_or((value, factor), |by| (inner, factor.wrapping_mul(by)))
        }
        _ => (value, factor),
    };
    match factor as u32 {
        1 => value,
        factor if factor.is_power_of_two() => builder.binary_imm(BinaryOp::Shl, value, factor.ilog2().into()),
        factor => builder.binary_imm(BinaryOp::Mul, value, factor.into()),
    }
}

/// An index as an `i32`. Computing it in 32 bits spares many kernels the optional 64-bit instructions.
fn narrow(builder: &mut Builder<'_>, index: Value, depth: u32) -> Value {
    use BinaryOp::{Add, And, Mul, Or, Shl, Sub, Xor};
    match (builder.op(index), builder.args(index)) {
        _ if builder.ty(index) != Type::I64 || depth == 0 => {}
        (Op::Cast(op @ (CastOp::SExt | CastOp::ZExt)), &[value]) => {
            return builder.resize(value, Type::I32, op == CastOp::SExt);
        }
        (Op::Binary(op @ (Add | Sub | Mul | And | Or | Xor | Shl)), &[left, right])
            if op != Shl || builder.as_bits(right).is_some_and(|count| count < 32) =>
        {
            let [left, right] = [left, right].map(|operand| narrow(builder, operand, depth - 1));
            return builder.binary(op, left, right);
        }
        _ => {}
    }
    builder.resize(index, Type::I32, true)
}
