//! Integer operations on machine operands of 32 or 64 bits. They fold constants, and choose their unit.

use super::Selector;
use crate::mir::Opcode::{self, *};
use crate::mir::{Detail, Operand, Options, imm, imm64};
use crate::{Features, Generation};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shift {
    Left,
    Right,
    Signed,
}

pub(super) fn constant_like(model: Operand, bits: u64) -> Operand {
    if model.is_wide() { imm64(bits) } else { imm(bits as u32) }
}

fn constants(left: Operand, right: Operand) -> Option<(u64, u64)> {
    left.as_constant().zip(right.as_constant())
}

/// Puts a constant on the right.
fn ordered(left: Operand, right: Operand) -> (Operand, Operand) {
    if left.as_constant().is_some() { (right, left) } else { (left, right) }
}

pub(super) fn zero_extended(word: Operand) -> Operand {
    Operand::pair(word, imm(0))
}

impl Selector<'_> {
    pub(super) fn add(&mut self, left: Operand, right: Operand) -> Operand {
        let (left, right) = ordered(left, right);
        match constants(left, right) {
            Some((left_bits, right_bits)) => constant_like(left, left_bits.wrapping_add(right_bits)),
            None if right.is(0) => left,
            None if left.is_wide() && right.low().is(0) => left.with_high(self.add(left.high(), right.high())),
            None if left.is_wide() && left.low().is(0) => right.with_high(self.add(left.high(), right.high())),
            None if left.is_wide() => self.carry_chain(left, right, [SAddU64, SAddU32, SAddcU32, VAddCo, VAddc]),
            None => {
                self.either(SAddI32, if self.target.since(Generation::Gfx9) { VAddU32 } else { VAddCo }, &[left, right])
            }
        }
    }

    pub(super) fn sub(&mut self, left: Operand, right: Operand) -> Operand {
        match right.as_constant() {
            Some(bits) => self.add(left, constant_like(left, bits.wrapping_neg())),
            None if left.is_wide() => self.carry_chain(left, right, [SSubU64, SSubU32, SSubbU32, VSubCo, VSubb]),
            None => {
                self.either(SSubI32, if self.target.since(Generation::Gfx9) { VSubU32 } else { VSubCo }, &[left, right])
            }
        }
    }

    fn carry_chain(&mut self, left: Operand, right: Operand, ops: [Opcode; 5]) -> Operand {
        let [whole, scalar_low, scalar_high, vector_low, vector_high] = ops;
        if left.is_scalar() && right.is_scalar() {
            if self.target.since(Generation::Gfx12) && !left.high().is(0) && !right.high().is(0) {
                return self.op(whole, &[left, right]);
            }
            let chain = |this: &mut Self| {
                let low = this.fresh(scalar_low, &[left.low(), right.low()]);
                [Operand::pair(low, this.op(scalar_high, &[left.high(), right.high()])); 2]
            };
            return self.reusing(whole, 0, &[left, right], &chain)[0];
        }
        if whole == SAddU64 {
            let is_whole = |operand: Operand| operand.as_constant().is_some() || operand[0].kind == operand[1].kind;
            if self.target.has(Features::CDNA3) && is_whole(left) && is_whole(right) {
                return self.op(VLshlAddU64, &[left, imm(0), right]);
            }
        }
        let [low, carry] = self.op_and_mask(vector_low, &[left.low(), right.low()]);
        Operand::pair(low, self.op(vector_high, &[left.high(), right.high(), carry]))
    }

    pub(super) fn and(&mut self, left: Operand, right: Operand) -> Operand {
        let (left, right) = ordered(left, right);
        if left.is_wide() {
            return self.wide_logic(left, right, SAndB64, Self::and);
        }
        let bits = self.bits_of(left);
        match right.as_constant() {
            Some(0) => imm(0),
            Some(mask) if left.as_constant().is_some() => imm(left[0].value & mask as u32),
            Some(mask) if mask.trailing_ones() >= bits => left,
            _ => {
                let result = self.either(SAndB32, VAndB32, &[left, right]);
                self.narrow(result, bits.min(self.bits_of(right)))
            }
        }
    }

    pub(super) fn or(&mut self, left: Operand, right: Operand) -> Operand {
        let (left, right) = ordered(left, right);
        match right.as_constant() {
            _ if left.is_wide() => self.wide_logic(left, right, SOrB64, Self::or),
            Some(0) => left,
            Some(0xffff_ffff) => right,
            Some(bits) if left.as_constant().is_some() => imm(left[0].value | bits as u32),
            _ => {
                let result = self.either(SOrB32, VOrB32, &[left, right]);
                self.narrow(result, self.bits_of(left).max(self.bits_of(right)))
            }
        }
    }

    pub(super) fn xor(&mut self, left: Operand, right: Operand) -> Operand {
        let (left, right) = ordered(left, right);
        match right.as_constant() {
            _ if left.is_wide() => self.wide_logic(left, right, SXorB64, Self::xor),
            Some(0) => left,
            Some(bits) if left.as_constant().is_some() => imm(left[0].value ^ bits as u32),
            Some(0xffff_ffff) => self.either(SNotB32, VNotB32, &[left]),
            _ => self.either(SXorB32, VXorB32, &[left, right]),
        }
    }

    fn wide_logic(
        &mut self,
        left: Operand,
        right: Operand,
        whole: Opcode,
        half: fn(&mut Self, Operand, Operand) -> Operand,
    ) -> Operand {
        let is_in_sgprs = |operand: Operand| operand.iter().all(|word| word.is_in(crate::mir::Bank::Scalar));
        if is_in_sgprs(left) && is_in_sgprs(right) {
            self.op(whole, &[left, right])
        } else {
            self.each_word(left, right, half)
        }
    }

    /// The amount is one word, of which the hardware takes five or six bits.
    pub(super) fn shift(&mut self, shift: Shift, value: Operand, amount: Operand) -> Operand {
        if value.is_wide() {
            return self.wide_shift(shift, value, amount);
        }
        let known = amount.as_constant().map(|amount| amount as u32 & 31);
        let amount = known.map_or(amount, imm);
        let result = match (value.as_constant().map(|bits| bits as u32), known) {
            (_, Some(0)) => return value,
            (Some(0), _) => return imm(0),
            (Some(bits), Some(by)) => return imm([bits << by, bits >> by, (bits as i32 >> by) as u32][shift as usize]),
            (_, Some(by)) if shift != Shift::Left && self.bits_of(value) <= by => return imm(0),
            _ if value.is_scalar() && amount.is_scalar() => {
                self.op([SLshlB32, SLshrB32, SAshrI32][shift as usize], &[value, amount])
            }
            _ => self.op([VLshlB32, VLshrB32, VAshrI32][shift as usize], &[amount, value]),
        };
        match shift {
            Shift::Left => self.narrow(result, self.bits_of(value) + known.unwrap_or(32)),
            Shift::Right => self.narrow(result, self.bits_of(value) - known.unwrap_or(0)),
            Shift::Signed => result,
        }
    }

    fn wide_shift(&mut self, shift: Shift, value: Operand, amount: Operand) -> Operand {
        let (low, high) = (value.low(), value.high());
        let is_scalar = value.is_scalar() && amount.is_scalar();
        match (shift, amount.as_constant().map(|amount| amount as u32 & 63)) {
            (_, Some(0)) => value,
            (Shift::Left, Some(by @ 32..)) => Operand::pair(imm(0), self.shift(shift, low, imm(by - 32))),
            (Shift::Right, Some(by @ 32..)) => zero_extended(self.shift(shift, high, imm(by - 32))),
            (Shift::Signed, Some(by @ 32..)) => {
                Operand::pair(self.shift(shift, high, imm(by - 32)), self.sign_of(high))
            }
            (Shift::Left, Some(by)) if high.is(0) => {
                Operand::pair(self.shift(shift, low, amount), self.shift(Shift::Right, low, imm(32 - by)))
            }
            (Shift::Right | Shift::Signed, Some(_)) if high.is(0) => {
                zero_extended(self.shift(Shift::Right, low, amount))
            }
            _ if is_scalar => self.op([SLshlB64, SLshrB64, SAshrI64][shift as usize], &[value, amount]),
            _ if self.target.since(Generation::Gfx8) => {
                self.op([VLshlB64, VLshrB64, VAshrI64][shift as usize], &[amount, value])
            }
            _ => self.op([VLshlB64Old, VLshrB64Old, VAshrI64Old][shift as usize], &[value, amount]),
        }
    }

    /// All ones for a negative word, else zero.
    pub(super) fn sign_of(&mut self, word: Operand) -> Operand {
        self.shift(Shift::Signed, word, imm(31))
    }

    /// Extracts `width` bits from `offset` on, and extends them to a word.
    pub(super) fn field(&mut self, word: Operand, offset: u32, width: u32, is_signed: bool) -> Operand {
        if let Some(bits) = word.as_constant() {
            let field = bits >> offset & ir::bit_mask(width);
            return imm(if is_signed { ir::sign_extend(field, width) as u32 } else { field as u32 });
        }
        if offset + width >= 32 || self.bits_of(word) + u32::from(is_signed) <= offset + width {
            return self.shift(if is_signed { Shift::Signed } else { Shift::Right }, word, imm(offset));
        }
        let is_extended = self.facts_of(word).is_some_and(|facts| u32::from(facts.signed_bits) <= width);
        let result = match (offset, width, is_signed) {
            (0, _, false) => return self.and(word, imm(ir::bit_mask(width) as u32)),
            (0, _, true) if is_extended => return word,
            (0, 8 | 16, true) if word.is_scalar() => self.op(if width == 8 { SSextI8 } else { SSextI16 }, &[word]),
            _ if word.is_scalar() => {
                self.op(if is_signed { SBfeI32 } else { SBfeU32 }, &[word, imm(offset | width << 16)])
            }
            _ => self.op(if is_signed { VBfeI32 } else { VBfeU32 }, &[word, imm(offset), imm(width)]),
        };
        if is_signed {
            self.facts[result[0].index()].signed_bits = width as u8;
            return result;
        }
        self.narrow(result, width)
    }

    pub(super) fn mul(&mut self, left: Operand, right: Operand) -> Operand {
        let (left, right) = ordered(left, right);
        match right.as_constant() {
            Some(0) => constant_like(right, 0),
            Some(factor) if let Some(bits) = left.as_constant() => constant_like(left, bits.wrapping_mul(factor)),
            Some(factor) if factor.is_power_of_two() => self.shift(Shift::Left, left, imm(factor.ilog2())),
            _ if left.is_wide() => self.wide_mul_add(left, right, imm64(0)),
            _ => {
                let bits = [left, right].map(|factor| self.bits_of(factor));
                let vector = if bits[0].max(bits[1]) <= 24 { VMulU24 } else { VMulLo };
                let product = self.either(SMulI32, vector, &[left, right]);
                self.narrow(product, bits[0] + bits[1])
            }
        }
    }

    pub(super) fn mul_high(&mut self, left: Operand, right: Operand, is_signed: bool) -> Operand {
        let (scalar, vector) = if is_signed { (SMulHiI32, VMulHiI32) } else { (SMulHiU32, VMulHiU32) };
        if left.is(0) || right.is(0) {
            imm(0)
        } else if self.target.since(Generation::Gfx9) {
            self.either(scalar, vector, &[left, right])
        } else {
            let product = self.op(vector, &[left, right]);
            if left.is_scalar() && right.is_scalar() { self.scalar(product) } else { product }
        }
    }

    /// The 64-bit product of two words, plus a 64-bit number.
    pub(super) fn long_mul_add(&mut self, left: Operand, right: Operand, addend: Operand, is_signed: bool) -> Operand {
        let is_scalar = left.is_scalar() && right.is_scalar() && (addend.is_scalar() || right.as_constant().is_none());
        if !is_scalar && self.target.since(Generation::Gfx7) {
            // On gfx11 the instruction reads its operands again after it has written a result.
            let options =
                if self.target.generation == Generation::Gfx11 { Options::EARLY_CLOBBER } else { Options::empty() };
            return self.op_with(
                if is_signed { VMadI64 } else { VMadU64 },
                &[left, right, addend],
                Detail::None,
                options,
            )[0];
        }
        let high = match right.as_constant() {
            Some(1) if is_signed => self.sign_of(left),
            Some(1) => imm(0),
            Some(factor @ ..0x8000_0000) if factor.is_power_of_two() => {
                self.shift(if is_signed { Shift::Signed } else { Shift::Right }, left, imm(32 - factor.ilog2()))
            }
            _ => self.mul_high(left, right, is_signed),
        };
        let product = Operand::pair(self.mul(left, right), high);
        self.add(addend, product)
    }

    pub(super) fn wide_mul_add(&mut self, left: Operand, right: Operand, addend: Operand) -> Operand {
        if left.is_scalar() && right.is_scalar() && self.target.since(Generation::Gfx12) {
            let product = self.op(SMulU64, &[left, right]);
            return self.add(addend, product);
        }
        let mut sum = self.long_mul_add(left.low(), right.low(), addend, false);
        for (high, low) in [(left.high(), right.low()), (right.high(), left.low())] {
            let cross = self.mul(high, low);
            sum = sum.with_high(self.add(sum.high(), cross));
        }
        sum
    }

    /// Negates a number if `sign` is all ones, and keeps it if that is zero.
    pub(super) fn apply_sign(&mut self, value: Operand, sign: Operand) -> Operand {
        let sign = if value.is_wide() { Operand::pair(sign, sign) } else { sign };
        let flipped = self.each_word(value, sign, Self::xor);
        self.sub(flipped, sign)
    }

    pub(super) fn absolute(&mut self, value: Operand) -> Operand {
        if value.is_wide() || value.as_constant().is_some() || self.bits_of(value) < 32 {
            let sign = self.sign_of(value.high());
            return self.apply_sign(value, sign);
        }
        if value.is_scalar() {
            return self.op(SAbsI32, &[value]);
        }
        let negated = self.sub(imm(0), value);
        self.op(VMaxI32, &[value, negated])
    }
}
