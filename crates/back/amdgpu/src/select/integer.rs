//! The IR's integer operations and intrinsics.

use ir::{BinaryOp, CastOp, IntPredicate, Intrinsic, Op, Result, Type, Value, bail};

use super::Selector;
use super::arithmetic::{Shift, zero_extended};
use crate::Generation;
use crate::mir::Opcode::*;
use crate::mir::{Operand, imm, imm64};

impl Selector<'_> {
    /// How many of an integer's low bits may be set.
    pub(super) fn significant_bits(&self, value: Value) -> u32 {
        (64 - self.known.of(value).max().leading_zeros()).min(self.scalar_bits(self.func.ty(value)))
    }

    /// Of how many bits an integer is the sign extension.
    pub(super) fn signed_bits(&self, value: Value) -> u32 {
        self.scalar_bits(self.func.ty(value)) + 1 - self.known.sign_bits(value).max(1)
    }

    pub(super) fn integer_binary(&mut self, inst: Value, op: BinaryOp) -> Result<Operand> {
        let func = self.func;
        if func.ty(inst) == Type::BOOL {
            return self.mask_logic(inst, op);
        }
        if !matches!(func.ty(inst), Type::I32 | Type::I64) {
            bail!(self.span, "AMDGPU cannot compute in this type");
        }
        let [left, right] = func.operands(inst);
        let (mut first, mut second) = (self.get(left), self.get(right));
        // Where the high word is known to be zero, and the low one needs only low words, 32 bits do.
        let bits = self.significant_bits(inst);
        let needs_only_low = match op {
            BinaryOp::Shl => self.significant_bits(right) <= 5,
            BinaryOp::LShr => self.significant_bits(left) <= 32 && self.significant_bits(right) <= 5,
            _ => !op.is_shift() && !op.is_integer_division(),
        };
        let is_narrowed = first.is_wide() && bits <= 32 && needs_only_low;
        if is_narrowed {
            (first, second) = (first.low(), second.low());
        } else if first.is_wide() {
            self.note_split(inst);
        }
        let result = match op {
            BinaryOp::Add if first.is_wide() => self.wide_sum(left, right),
            BinaryOp::Add => self.add(first, second),
            BinaryOp::Sub => self.sub(first, second),
            BinaryOp::Mul | BinaryOp::Shl
                if first.is_wide()
                    && let Some(product) = self.product_plus(inst, imm64(0)) =>
            {
                product
            }
            BinaryOp::Mul if !first.is_wide() => self.narrow_product(left, right, first, second),
            BinaryOp::Mul => self.mul(first, second),
            BinaryOp::And => self.masked(left, first, second),
            BinaryOp::Or => self.or(first, second),
            BinaryOp::Xor => self.xor(first, second),
            BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr => self.shifted(op, [left, right], first),
            _ => self.integer_division(inst, op),
        };
        if !result.is_wide() {
            self.narrow(result, bits);
        }
        Ok(if is_narrowed { zero_extended(result) } else { result })
    }

    fn narrow_product(&mut self, left: Value, right: Value, first: Operand, second: Operand) -> Operand {
        let is_cheap =
            first.is_scalar() && second.is_scalar() || second.as_constant().is_some_and(u64::is_power_of_two);
        if !is_cheap {
            if self.significant_bits(left).max(self.significant_bits(right)) <= 24 {
                return self.op(VMulU24, &[first, second]);
            } else if self.signed_bits(left).max(self.signed_bits(right)) <= 24 {
                return self.op(VMulI24, &[first, second]);
            }
        }
        self.mul(first, second)
    }

    /// The operand and the amount of a 32-bit shift by a constant.
    fn constant_shift(&self, value: Value, op: BinaryOp) -> Option<(Value, u32)> {
        let func = self.func;
        let is_shift = func.op(value) == Op::Binary(op) && func.ty(value) == Type::I32;
        let amount = is_shift.then(|| func.as_bits(func.arg(value, 1)))?.filter(|&amount| amount < 32)?;
        Some((func.arg(value, 0), amount as u32))
    }

    fn masked(&mut self, left: Value, first: Operand, second: Operand) -> Operand {
        let width = second.as_constant().filter(|mask| mask.wrapping_add(1).is_power_of_two()).map(u64::count_ones);
        match (self.constant_shift(left, BinaryOp::LShr), width) {
            (Some((source, offset)), Some(width @ 1..)) => {
                let source = self.get(source);
                self.field(source, offset, width, false)
            }
            _ => self.and(first, second),
        }
    }

    fn shifted(&mut self, op: BinaryOp, [left, mut right]: [Value; 2], value: Operand) -> Operand {
        let func = self.func;
        // The hardware masks the amount by itself.
        let implied = value.len() as u64 * 32 - 1;
        if func.op(right) == Op::Binary(BinaryOp::And)
            && func.as_bits(func.arg(right, 1)).is_some_and(|mask| mask & implied == implied)
        {
            right = func.arg(right, 0);
        }
        let amount = self.get(right).low();
        let shift = match op {
            BinaryOp::Shl => return self.shift(Shift::Left, value, amount),
            BinaryOp::LShr => Shift::Right,
            _ => Shift::Signed,
        };
        match (self.constant_shift(left, BinaryOp::Shl), amount.as_constant()) {
            (Some((source, up)), Some(down @ ..32)) if down as u32 >= up => {
                let source = self.get(source);
                self.field(source, down as u32 - up, 32 - down as u32, shift == Shift::Signed)
            }
            _ => self.shift(shift, value, amount),
        }
    }

    /// A 64-bit value as the extension of its low word, if it is one: whether as unsigned, and as signed.
    fn fits_word(&self, value: Value) -> (bool, bool) {
        let func = self.func;
        let is_extension = func.op(value) == Op::Cast(CastOp::SExt) && func.ty(func.arg(value, 0)).bits() <= 32;
        (self.significant_bits(value) <= 32, is_extension || self.signed_bits(value) <= 32)
    }

    /// A 64-bit product, or shift by a constant, plus an addend, if that saves instructions.
    pub(super) fn product_plus(&mut self, product: Value, addend: Operand) -> Option<Operand> {
        let func = self.func;
        let is_shift = func.op(product) == Op::Binary(BinaryOp::Shl);
        let (left, factor, factor_fits) = match func.op(product) {
            Op::Binary(BinaryOp::Mul) => {
                (func.arg(product, 0), self.operand(product, 1), self.fits_word(func.arg(product, 1)))
            }
            _ if is_shift => {
                let amount = func.as_bits(func.arg(product, 1)).filter(|&amount| amount < 31)?;
                (func.arg(product, 0), imm64(1 << amount), (true, true))
            }
            Op::Cast(CastOp::SExt) if func.ty(func.arg(product, 0)) == Type::I32 => (product, imm64(1), (true, true)),
            _ => return None,
        };
        let (operand, fits) = (self.get(left), self.fits_word(left));
        let is_vector = !operand.low().is_scalar() || !factor.is_scalar();
        if fits.0 && factor_fits.0 || fits.1 && factor_fits.1 {
            return Some(self.long_mul_add(operand.low(), factor.low(), addend, !(fits.0 && factor_fits.0)));
        }
        if is_shift && is_vector && self.target.has(crate::Features::CDNA3) && factor[0].value <= 16 {
            return Some(self.op(VLshlAddU64, &[operand, imm(factor[0].value.ilog2()), addend]));
        }
        let pays = !is_shift || is_vector && !addend.is(0) && self.target.since(Generation::Gfx9);
        pays.then(|| self.wide_mul_add(operand, factor, addend))
    }

    /// Whether a 64-bit value is a word times a constant.
    fn is_scaled_word(&self, value: Value) -> bool {
        let is_scaled = matches!(self.func.op(value), Op::Binary(BinaryOp::Shl | BinaryOp::Mul))
            && self.func.as_bits(self.func.arg(value, 1)).is_some_and(|factor| factor <= 64);
        is_scaled && self.fits_word(self.func.arg(value, 0)) != (false, false)
    }

    /// A 64-bit sum, which may take in a product.
    pub(super) fn wide_sum(&mut self, left: Value, right: Value) -> Operand {
        let (first, second) = (self.get(left), self.get(right));
        for (product, words, addend) in [(right, second, first), (left, first, second)] {
            let is_cheap = self.func.op(product) != Op::Binary(BinaryOp::Mul)
                || self.func.as_bits(self.func.arg(product, 1)).is_some();
            if !(words.is_scalar() && (addend.is_scalar() || !self.is_scaled_word(product)))
                && self.target.since(Generation::Gfx7)
                && (is_cheap || self.uses[product] == 1)
                && let Some(sum) = self.product_plus(product, addend)
            {
                return sum;
            }
        }
        match (first.high().is(0), second.high().is(0)) {
            (_, true) => self.add_word(first, second.low()),
            (true, _) => self.add_word(second, first.low()),
            _ => self.add(first, second),
        }
    }

    /// Adds an unsigned word to 64 bits. One multiply-add is shorter than a carry chain.
    pub(super) fn add_word(&mut self, base: Operand, word: Operand) -> Operand {
        if word.is_scalar() || base.as_constant().is_some() || !self.target.since(Generation::Gfx7) {
            return self.add(base, zero_extended(word));
        }
        self.long_mul_add(word, imm(1), base, false)
    }

    pub(super) fn integer_intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) -> Operand {
        use Intrinsic::*;
        let count = self.func.args(inst).len();
        let [x, y, z] = [0, 1, 2].map(|index| self.operand(inst, index.min(count - 1)));
        match intrinsic {
            Abs => self.absolute(x),
            SMin => self.extreme(IntPredicate::Slt, x, y),
            SMax => self.extreme(IntPredicate::Sgt, x, y),
            UMin => self.extreme(IntPredicate::Ult, x, y),
            UMax => self.extreme(IntPredicate::Ugt, x, y),
            SAddSat => self.clamped(VAddI32, &[x, y]),
            SSubSat => self.clamped(VSubI32, &[x, y]),
            UAddSat => self.clamped(VAddU32, &[x, y]),
            USubSat => self.clamped(VSubU32, &[x, y]),
            UMulHi if x.is_wide() => self.wide_mul_high(x, y),
            SMulHi if x.is_wide() => {
                // A negative factor counts 2^64 too much as an unsigned one.
                let high = self.wide_mul_high(x, y);
                [(x, y), (y, x)].into_iter().fold(high, |high, (factor, other)| {
                    let sign = self.sign_of(factor.high());
                    let excess = self.and(other, Operand::pair(sign, sign));
                    self.sub(high, excess)
                })
            }
            SMulHi | UMulHi => self.mul_high(x, y, intrinsic == SMulHi),
            SMul24 | UMul24 if x.is_scalar() && y.is_scalar() => {
                if self.func.flags(inst).contains(ir::Flags::EXACT) {
                    return self.mul(x, y);
                }
                let [x, y] = [x, y].map(|factor| self.field(factor, 0, 24, intrinsic == SMul24));
                self.mul(x, y)
            }
            SMul24 => self.op(VMulI24, &[x, y]),
            UMul24 => self.op(VMulU24, &[x, y]),
            Ctlz | Cttz | Ctpop => {
                let count =
                    if intrinsic == Ctpop { self.count_ones(x) } else { self.count_zeros(x, intrinsic == Ctlz) };
                self.narrow(count, 7);
                if x.is_wide() { zero_extended(count) } else { count }
            }
            BitReverse | ByteSwap if x.is_wide() => {
                Operand::pair(self.reverse(x.high(), intrinsic), self.reverse(x.low(), intrinsic))
            }
            BitReverse | ByteSwap => self.reverse(x, intrinsic),
            FunnelRight => self.funnel_right(x, y, z),
            _ => match z.as_constant().map(|amount| amount as u32 & 31) {
                Some(0) => x,
                Some(amount) => self.funnel_right(x, y, imm(32 - amount)),
                None if x == y => {
                    let amount = self.sub(imm(0), z);
                    self.funnel_right(x, y, amount)
                }
                None => {
                    let (high, low) = (self.shift(Shift::Right, x, imm(1)), self.funnel_right(x, y, imm(1)));
                    let amount = self.xor(z, imm(u32::MAX));
                    self.funnel_right(high, low, amount)
                }
            },
        }
    }

    fn funnel_right(&mut self, high: Operand, low: Operand, amount: Operand) -> Operand {
        self.op(VAlignbit, &[high, low, amount])
    }

    fn reverse(&mut self, word: Operand, intrinsic: Intrinsic) -> Operand {
        if intrinsic == Intrinsic::BitReverse {
            self.either(SBrevB32, VBfrev, &[word])
        } else if self.target.since(Generation::Gfx8) {
            self.op(VPerm, &[imm(0), word, imm(0x0001_0203)])
        } else {
            let [odd, even] = [8, 24].map(|amount| self.funnel_right(word, word, imm(amount)));
            self.op(VBfi, &[imm(0x00ff_00ff), even, odd])
        }
    }

    fn count_ones(&mut self, value: Operand) -> Operand {
        value.iter().map(|&word| Operand::one(word)).filter(|word| !word.is(0)).fold(imm(0), |sum, word| {
            if !word.is_scalar() {
                return self.op(VBcnt, &[word, sum]);
            }
            let count = self.op(SBcnt1B32, &[word]);
            self.add(sum, count)
        })
    }

    pub(super) fn count_zeros(&mut self, value: Operand, is_leading: bool) -> Operand {
        let (scalar, vector) = if is_leading { (SFlbitB32, VFfbh) } else { (SFf1B32, VFfbl) };
        let (near, far) = if is_leading { (value.high(), value.low()) } else { (value.low(), value.high()) };
        let mut count = self.either(scalar, vector, &[near]);
        if value.is_wide() {
            // The count for a word of zeros is all ones, and stays so.
            let further = self.either(scalar, vector, &[far]);
            let further = self.or(further, imm(32));
            count = self.extreme(IntPredicate::Ult, count, further);
        }
        self.extreme(IntPredicate::Ult, count, imm(32 * value.len() as u32))
    }
}
