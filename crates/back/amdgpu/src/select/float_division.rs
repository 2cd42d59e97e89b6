//! Division of floats, from an approximate reciprocal, and the parts of a float that it scales by.

use ir::{Flags, FloatPredicate, IntPredicate, Type};

use super::Selector;
use super::arithmetic::Shift;
use super::float::{double, float};
use crate::Generation;
use crate::mir::Opcode::*;
use crate::mir::{Operand, imm, reg};
use crate::target::MaskOp;

impl Selector<'_> {
    /// For halves, the operands are floats already, and so is the result.
    pub(super) fn float_division(&mut self, ty: Type, flags: Flags, dividend: Operand, divisor: Operand) -> Operand {
        let is_reciprocal = dividend == float(1.0) || dividend == double(1.0);
        if flags.contains(Flags::APPROXIMATE) && ty != Type::Double {
            let reciprocal = self.op(VRcpF32, &[divisor]);
            return if is_reciprocal { reciprocal } else { self.op(VMulF32, &[dividend, reciprocal]) };
        }
        if ty == Type::Half {
            // One correction makes the float quotient good enough to round to the right half.
            let reciprocal = self.op(VRcpF32, &[divisor]);
            let quotient = self.op(VMulF32, &[dividend, reciprocal]);
            let error = self.op(VFmaF32, &[divisor.negated(), quotient, dividend]);
            let quotient = self.op(VFmaF32, &[error, reciprocal, quotient]);
            return self.op(VDivFixupF32, &[quotient, divisor, dividend]);
        }
        if ty == Type::Float && flags.contains(Flags::OPENCL_ACCURACY) {
            return self.divide_mantissas(dividend, divisor, is_reciprocal);
        }
        if ty == Type::Float && self.target.subnormals.flushes_float {
            // The residuals of small numbers are subnormal, and would be lost. Those of mantissas are not.
            let [upper, lower] = [dividend, divisor].map(|value| self.mantissa(value));
            let quotient = self.divide_exactly(ty, upper, lower);
            let exponent = self.raw_exponent(dividend);
            return self.scale_quotient(quotient, exponent, divisor);
        }
        self.divide_exactly(ty, dividend, divisor)
    }

    fn divide_mantissas(&mut self, dividend: Operand, divisor: Operand, is_reciprocal: bool) -> Operand {
        let mantissa = self.mantissa(divisor);
        let mut quotient = self.op(VRcpF32, &[mantissa]);
        let mut exponent = imm(0);
        if !is_reciprocal {
            let mantissa = self.mantissa(dividend);
            quotient = self.op(VMulF32, &[mantissa, quotient]);
            exponent = self.raw_exponent(dividend);
        }
        self.scale_quotient(quotient, exponent, divisor)
    }

    /// Makes a quotient of mantissas that of the numbers, given the dividend's exponent.
    fn scale_quotient(&mut self, quotient: Operand, exponent: Operand, divisor: Operand) -> Operand {
        let lower = self.raw_exponent(divisor);
        let exponent = self.sub(exponent, lower);
        self.op(VLdexpF32, &[quotient, exponent])
    }

    fn divide_exactly(&mut self, ty: Type, dividend: Operand, divisor: Operand) -> Operand {
        let is_double = ty == Type::Double;
        let [scale, rcp, mul, fma, fmas, fixup] = match is_double {
            true => [VDivScaleF64, VRcpF64, VMulF64, VFmaF64, VDivFmasF64, VDivFixupF64],
            false => [VDivScaleF32, VRcpF32, VMulF32, VFmaF32, VDivFmasF32, VDivFixupF32],
        };
        let one = if is_double { double(1.0) } else { float(1.0) };
        let [dividend, divisor] = [dividend, divisor].map(|operand| self.without_modifiers(operand, ty));
        let denominator = self.op(scale, &[divisor, divisor, dividend]);
        let mut reciprocal = self.op(rcp, &[denominator]);
        for _ in 0..1 + u32::from(is_double) {
            let error = self.op(fma, &[denominator.negated(), reciprocal, one]);
            reciprocal = self.op(fma, &[error, reciprocal, reciprocal]);
        }
        let [numerator, mut is_scaled] = self.op_and_mask(scale, &[dividend, divisor, dividend]);
        let mut quotient = self.op(mul, &[numerator, reciprocal]);
        let mut error = self.op(fma, &[denominator.negated(), quotient, numerator]);
        if !is_double {
            quotient = self.op(fma, &[error, reciprocal, quotient]);
            error = self.op(fma, &[denominator.negated(), quotient, numerator]);
        } else if self.target.generation == Generation::Gfx6 {
            // There the mask from v_div_scale_f64 is wrong, so see which operands it changed.
            let divisor_is_kept = self.int_mask(IntPredicate::Eq, divisor.high(), denominator.high());
            let dividend_is_kept = self.int_mask(IntPredicate::Eq, dividend.high(), numerator.high());
            is_scaled = self.combine_masks(MaskOp::Xor, divisor_is_kept, dividend_is_kept);
        }
        is_scaled.iter_mut().zip(reg::VCC..).for_each(|(word, register)| *word = word.fixed(register));
        let quotient = self.op(fmas, &[error, reciprocal, quotient, is_scaled]);
        self.op(fixup, &[quotient, divisor, dividend])
    }

    pub(super) fn mantissa(&mut self, value: Operand) -> Operand {
        if let Some(number) = constant_float(value) {
            return imm(number.to_bits() & 0x807f_ffff | 126 << 23);
        }
        let mantissa = self.op(if value.is_wide() { VMantissaF64 } else { VMantissaF32 }, &[value]);
        self.if_finite(value, mantissa, value)
    }

    pub(super) fn exponent(&mut self, value: Operand) -> Operand {
        let exponent = self.raw_exponent(value);
        self.if_finite(value, exponent, imm(0))
    }

    fn raw_exponent(&mut self, value: Operand) -> Operand {
        match constant_float(value) {
            Some(number) => {
                let biased = self.shift(Shift::Right, imm(number.abs().to_bits()), imm(23));
                self.sub(biased, imm(126))
            }
            None => self.op(if value.is_wide() { VExponentF64 } else { VExponentF32 }, &[value]),
        }
    }

    /// On gfx6 the frexp instructions are wrong for infinity and NaN.
    fn if_finite(&mut self, value: Operand, result: Operand, otherwise: Operand) -> Operand {
        if self.target.generation != Generation::Gfx6 {
            return result;
        }
        let (op, infinity) =
            if value.is_wide() { (VCmpF64, double(f64::INFINITY)) } else { (VCmpF32, float(f32::INFINITY)) };
        let is_finite = self.float_mask(op, FloatPredicate::Olt, value.absolute(), infinity);
        self.choose(is_finite, result, otherwise)
    }
}

/// A constant that is a normal `float`.
fn constant_float(value: Operand) -> Option<f32> {
    let bits = value.as_constant().filter(|_| !value.is_wide() && value.modifiers().is_empty())?;
    Some(f32::from_bits(bits as u32)).filter(|number| number.is_normal())
}
