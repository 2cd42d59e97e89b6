//! Division of integers, which the hardware only starts with an approximate reciprocal.

use ir::{BinaryOp, IntPredicate, Value};

use super::Selector;
use super::arithmetic::{Shift, zero_extended};
use super::float::float;
use crate::mir::Opcode::*;
use crate::mir::{Operand, imm, imm64};

impl Selector<'_> {
    pub(super) fn integer_division(&mut self, inst: Value, op: BinaryOp) -> Operand {
        let values: [Value; 2] = self.func.operands(inst);
        let mut operands = values.map(|value| self.get(value));
        let is_wide = operands[0].is_wide();
        let is_signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
        let wants_remainder = matches!(op, BinaryOp::URem | BinaryOp::SRem);
        if !is_signed
            && self.func.op(values[1]) == ir::Op::Binary(BinaryOp::Shl)
            && self.func.as_bits(self.func.arg(values[1], 0)) == Some(1)
        {
            let (amount, mask) = (
                self.operand(values[1], 1).low(),
                self.add(operands[1], super::arithmetic::constant_like(operands[1], u64::MAX)),
            );
            return if wants_remainder {
                self.and(operands[0], mask)
            } else {
                self.shift(Shift::Right, operands[0], amount)
            };
        }
        let (mut signs, mut bits) = ([imm(0); 2], values.map(|value| self.significant_bits(value)));
        for (index, value) in values.into_iter().enumerate() {
            if self.is_uniform(value) && self.is_uniform(inst) {
                operands[index] = self.scalar(operands[index]);
            }
            let is_negative = is_signed && bits[index] == 32 * operands[index].len() as u32;
            if is_negative {
                bits[index] = self.signed_bits(value);
            }
            if bits[index] <= 32 {
                operands[index] = operands[index].low();
            }
            if is_negative {
                signs[index] = self.sign_of(operands[index].high());
                operands[index] = self.absolute(operands[index]);
            }
        }
        let [dividend, divisor] = operands;
        let widen = |operand: Operand| if is_wide && !operand.is_wide() { zero_extended(operand) } else { operand };
        let result = if dividend.is_wide() || divisor.is_wide() {
            self.divide_wide(widen(dividend), widen(divisor), wants_remainder)
        } else {
            widen(self.divide_words(dividend, divisor, bits[0].max(bits[1]), wants_remainder))
        };
        let sign = if wants_remainder { signs[0] } else { self.xor(signs[0], signs[1]) };
        self.apply_sign(result, sign)
    }

    /// Converts a float to an integer in the bank of `model`.
    fn estimate(&mut self, estimate: Operand, model: Operand) -> Operand {
        let integer = self.op(VCvtU32F32, &[estimate]);
        if model.is_scalar() { self.scalar(integer) } else { integer }
    }

    /// Rodeheffer, "Software Integer Division" (2008): the estimate is never too high, and at most 2 too low.
    fn divide_words(&mut self, dividend: Operand, divisor: Operand, bits: u32, wants_remainder: bool) -> Operand {
        let as_float = self.op(VCvtF32U32, &[divisor]);
        let reciprocal = self.op(VRcpIflag, &[as_float]);
        let scaled = self.op(VMulF32, &[imm(0x4f7f_fffe), reciprocal]);
        let mut inverse = self.estimate(scaled, divisor);
        // The first estimate is low by less than 2^-21 of itself plus 1, which a small dividend cannot show.
        let is_small = bits <= 20;
        if !is_small {
            let negated = self.sub(imm(0), divisor);
            let error = self.mul(negated, inverse);
            let correction = self.mul_high(inverse, error, false);
            inverse = self.add(inverse, correction);
        }
        let quotient = self.mul_high(dividend, inverse, false);
        self.correct(dividend, divisor, quotient, if is_small { 1 } else { 2 }, wants_remainder)
    }

    fn correct(
        &mut self,
        dividend: Operand,
        divisor: Operand,
        mut quotient: Operand,
        steps: u32,
        wants_remainder: bool,
    ) -> Operand {
        let product = self.mul(quotient, divisor);
        let mut remainder = self.sub(dividend, product);
        for _ in 0..steps {
            let less = self.sub(remainder, divisor);
            let compared = [remainder, divisor];
            if wants_remainder && !divisor.is_wide() {
                // A difference that wrapped around is the greater of the two.
                remainder = self.extreme(IntPredicate::Ult, remainder, less);
            } else if less.is_scalar() && !less.is_wide() {
                self.scalar_compare(IntPredicate::Uge, remainder, divisor);
                remainder = self.choose_by_scc(false, less, remainder);
                quotient = self.op(SAddcU32, &[quotient, imm(0)]);
            } else if less.is_scalar() {
                let more = self.add(quotient, imm64(1));
                let is_inverted = self.scalar_compare(IntPredicate::Uge, remainder, divisor);
                remainder = self.choose_by_scc(is_inverted, less, remainder);
                quotient = self.choose_by_scc(is_inverted, more, quotient);
            } else {
                let is_low = self.int_mask(IntPredicate::Uge, compared[0], compared[1]);
                remainder = self.choose(is_low, less, remainder);
                let [low, carry] = self.op_and_mask(VAddc, &[imm(0), quotient.low(), is_low]);
                quotient = if quotient.is_wide() {
                    Operand::pair(low, self.op(VAddc, &[imm(0), quotient.high(), carry]))
                } else {
                    low
                };
            }
        }
        if wants_remainder { remainder } else { quotient }
    }

    /// The same method with two steps of Newton's iteration.
    fn divide_wide(&mut self, dividend: Operand, divisor: Operand, wants_remainder: bool) -> Operand {
        let [low, high] = [divisor.low(), divisor.high()].map(|word| self.op(VCvtF32U32, &[word]));
        let as_float = self.op(VFmaF32, &[high, float(4_294_967_296.0), low]);
        let reciprocal = self.op(VRcpF32, &[as_float]);
        let scaled = self.op(VMulF32, &[imm(0x5f7f_fffc), reciprocal]);
        let high = self.op(VMulF32, &[float(1.0 / 4_294_967_296.0), scaled]);
        let high = self.op(VTruncF32, &[high]);
        let low = self.op(VFmaF32, &[high, float(-4_294_967_296.0), scaled]);
        let mut inverse = Operand::pair(self.estimate(low, divisor), self.estimate(high, divisor));
        let negated = self.sub(imm64(0), divisor);
        for _ in 0..2 {
            let error = self.mul(negated, inverse);
            let correction = self.wide_mul_high(inverse, error);
            inverse = self.add(inverse, correction);
        }
        let quotient = self.wide_mul_high(dividend, inverse);
        self.correct(dividend, divisor, quotient, 2, wants_remainder)
    }

    pub(super) fn wide_mul_high(&mut self, left: Operand, right: Operand) -> Operand {
        let carried = self.mul_high(left.low(), right.low(), false);
        let first = self.long_mul_add(left.high(), right.low(), zero_extended(carried), false);
        let second = self.long_mul_add(left.low(), right.high(), zero_extended(first.low()), false);
        let carried = self.add(zero_extended(first.high()), zero_extended(second.high()));
        self.long_mul_add(left.high(), right.high(), carried, false)
    }
}
