//! Casts.

use ir::{AddressSpace, BinaryOp, CastOp, FloatPredicate, IntPredicate, Op, Result, Type, Value, bail};

use super::Selector;
use super::arithmetic::{Shift, zero_extended};
use super::float::{double, float};
use crate::Generation;
use crate::arguments::hidden;
use crate::mir::Opcode::*;
use crate::mir::{Operand, Words, imm, imm64, reg};

impl Selector<'_> {
    pub(super) fn cast(&mut self, inst: Value, op: CastOp) -> Result<Words> {
        let source = self.func.arg(inst, 0);
        let (from, to) = (self.func.ty(source), self.func.ty(inst));
        if op == CastOp::Bitcast {
            let words = self.stored_words(source);
            return Ok(self.restore(words, to));
        }
        if from.is_vector() || self.scalar_bits(from).max(self.scalar_bits(to)) > 64 {
            bail!(self.span, "AMDGPU cannot convert between these types");
        }
        let result = match op {
            CastOp::Trunc if to == Type::BOOL => {
                let word = self.get(source).low();
                self.mask_from_bit(word)
            }
            CastOp::Trunc | CastOp::ZExt | CastOp::SExt | CastOp::PtrToInt | CastOp::IntToPtr => {
                let is_signed = op == CastOp::SExt;
                let value = if self.scalar_bits(to) > self.scalar_bits(from) {
                    self.extended(source, is_signed)
                } else {
                    self.get(source)
                };
                match (value.is_wide(), self.scalar_bits(to) > 32) {
                    (_, false) => value.low(),
                    (true, true) => value,
                    (false, true) if is_signed && self.significant_bits(source) == from.bits() => {
                        Operand::pair(value, self.sign_of(value))
                    }
                    (false, true) => zero_extended(value),
                }
            }
            CastOp::FpExt | CastOp::FpTrunc => {
                let value = self.modified(source);
                self.resize_float(value, from, to)
            }
            CastOp::UiToFp | CastOp::SiToFp => self.integer_to_float(source, to, op == CastOp::SiToFp),
            CastOp::FpToUi | CastOp::FpToSi => self.float_to_integer(source, to, op == CastOp::FpToSi),
            _ => self.cast_pointer(source, to)?,
        };
        Ok(Words::from_slice(&result))
    }

    /// An integer that fills its words.
    pub(super) fn extended(&mut self, value: Value, is_signed: bool) -> Operand {
        let func = self.func;
        match self.scalar_bits(func.ty(value)) {
            1 => {
                let bit = self.choose_by(value, imm(if is_signed { u32::MAX } else { 1 }), imm(0));
                if is_signed { bit } else { self.narrow(bit, 1) }
            }
            32 | 64.. => self.get(value),
            bits @ ..32 => {
                let (word, offset) = self.lane_source(value).unwrap_or_else(|| (self.get(value), 0));
                self.field(word, offset, bits, is_signed)
            }
            bits => {
                let words = self.get(value);
                words.with_high(self.field(words.high(), 0, bits - 32, is_signed))
            }
        }
    }

    fn resize_float(&mut self, value: Operand, from: Type, to: Type) -> Operand {
        let single = match from {
            Type::Half => self.widen_half(value),
            Type::Double if to == Type::Half => self.round_to_odd(value),
            Type::Double => self.op(VCvtF32F64, &[value]),
            _ => value,
        };
        match to {
            Type::Half => self.op(VCvtF16F32, &[single]),
            Type::Double => self.op(VCvtF64F32, &[single]),
            _ => single,
        }
    }

    /// A float that rounds to the same half as the double does.
    fn round_to_odd(&mut self, value: Operand) -> Operand {
        let nearest = self.op(VCvtF32F64, &[value]);
        let back = self.op(VCvtF64F32, &[nearest]);
        let is_over = self.float_mask(VCmpF64, FloatPredicate::Ogt, back.absolute(), value.absolute());
        let is_inexact = self.float_mask(VCmpF64, FloatPredicate::One, back, value);
        let truncated = self.op(VSubb, &[nearest, imm(0), is_over]);
        let odd = self.or(truncated, imm(1));
        self.choose(is_inexact, odd, nearest)
    }

    fn integer_to_float(&mut self, source: Value, to: Type, is_signed: bool) -> Operand {
        let func = self.func;
        if func.ty(source) == Type::BOOL && to == Type::Float {
            return self.choose_by(source, float(if is_signed { -1.0 } else { 1.0 }), imm(0));
        }
        let mut value = self.extended(source, is_signed);
        if value.is_wide() && if is_signed { self.signed_bits(source) } else { self.significant_bits(source) } <= 32 {
            value = value.low();
        }
        if to == Type::Double {
            let high = self.op(if is_signed { VCvtF64I32 } else { VCvtF64U32 }, &[value.high()]);
            if !value.is_wide() {
                return high;
            }
            let (high, low) = (self.op(VLdexpF64, &[high, imm(32)]), self.op(VCvtF64U32, &[value.low()]));
            return self.op(VAddF64, &[high, low]);
        }
        // A float holds every integer that does not overflow a half, so rounding twice does no harm.
        let single = match self.byte_source(source, is_signed) {
            Some((word, byte)) => self.op([VCvtUbyte0, VCvtUbyte1, VCvtUbyte2, VCvtUbyte3][byte as usize], &[word]),
            None if value.is_wide() => self.long_to_float(value, is_signed),
            None => self.op(if is_signed { VCvtF32I32 } else { VCvtF32U32 }, &[value]),
        };
        self.resize_float(single, Type::Float, to)
    }

    /// The word and the byte of it that an integer is, if it is an unsigned byte.
    fn byte_source(&mut self, value: Value, is_signed: bool) -> Option<(Operand, u32)> {
        let func = self.func;
        let inner = match func.op(value) {
            _ if func.ty(value) == Type::I8 && !is_signed => value,
            Op::Cast(CastOp::ZExt) if func.ty(func.arg(value, 0)) == Type::I8 => func.arg(value, 0),
            Op::Binary(BinaryOp::And) if func.as_bits(func.arg(value, 1)) == Some(255) => func.arg(value, 0),
            _ => return None,
        };
        if func.op(inner) == Op::Binary(BinaryOp::LShr)
            && let Some(offset @ (8 | 16 | 24)) = func.as_bits(func.arg(inner, 1))
        {
            return Some((self.operand(inner, 0).low(), offset as u32 / 8));
        }
        let (word, offset) = self.lane_source(inner).unwrap_or_else(|| (self.get(inner).low(), 0));
        Some((word, offset / 8))
    }

    /// Converts the leading 32 bits, with a sticky bit for the rest.
    fn long_to_float(&mut self, value: Operand, is_signed: bool) -> Operand {
        let magnitude = if is_signed { self.absolute(value) } else { value };
        let zeros = self.count_zeros(magnitude.high(), true);
        let normal = self.shift(Shift::Left, magnitude, zeros);
        let sticky = self.extreme(IntPredicate::Ult, normal.low(), imm(1));
        let leading = self.or(normal.high(), sticky);
        let (rounded, exponent) = (self.op(VCvtF32U32, &[leading]), self.sub(imm(32), zeros));
        let result = self.op(VLdexpF32, &[rounded, exponent]);
        if is_signed { self.op(VBfi, &[imm(0x7fff_ffff), result, value.high()]) } else { result }
    }

    fn float_to_integer(&mut self, source: Value, to: Type, is_signed: bool) -> Operand {
        let mut value = self.modified(source);
        if self.func.ty(source) == Type::Half {
            value = self.widen_half(value);
        }
        let [unsigned, signed] = if value.is_wide() { [VCvtU32F64, VCvtI32F64] } else { [VCvtU32F32, VCvtI32F32] };
        if to.bits() <= 32 {
            let word = self.op(if is_signed { signed } else { unsigned }, &[value]);
            return if to == Type::BOOL { self.mask_from_bit(word) } else { word };
        }
        // The conversions truncate, so the high word needs no rounding, and the rest is then exact.
        let magnitude = if is_signed { value.absolute() } else { value };
        let (ldexp, back, fma, radix) = match value.is_wide() {
            true => (VLdexpF64, VCvtF64U32, VFmaF64, double(-4_294_967_296.0)),
            false => (VLdexpF32, VCvtF32U32, VFmaF32, float(-4_294_967_296.0)),
        };
        let scaled = self.op(ldexp, &[magnitude, imm(-32i32 as u32)]);
        let high = self.op(unsigned, &[scaled]);
        let whole = self.op(back, &[high]);
        let rest = self.op(fma, &[whole, radix, magnitude]);
        let result = Operand::pair(self.op(unsigned, &[rest]), high);
        if !is_signed {
            return result;
        }
        let ty = if value.is_wide() { Type::Double } else { Type::Float };
        let bits = self.without_modifiers(value, ty);
        let sign = self.sign_of(bits.high());
        self.apply_sign(result, sign)
    }

    fn cast_pointer(&mut self, source: Value, to: Type) -> Result<Operand> {
        use AddressSpace::{Generic, Local, Private};
        let pointer = self.get(source);
        let null = imm(self.layout.segment_null);
        let spaces = self.func.ty(source).address_space().zip(to.address_space());
        Ok(match spaces.expect("the cast is between pointers") {
            (space @ (Local | Private), Generic) => {
                self.out.usage.flat_scratch |= space == Private;
                let generic = Operand::pair(pointer, self.aperture(space)?);
                let is_object = matches!(self.func.op(source), Op::Alloca(..) | Op::Global(_));
                if is_object { generic } else { self.choose_if(IntPredicate::Ne, [pointer, null], generic, imm64(0)) }
            }
            (Generic, Local | Private) if null.is(0) => pointer.low(),
            (Generic, Local | Private) => self.choose_if(IntPredicate::Ne, [pointer, imm64(0)], pointer.low(), null),
            (Local | Private, _) | (_, Local | Private) => {
                bail!(self.span, "a pointer cannot be cast between these address spaces")
            }
            _ if self.scalar_bits(to) == 32 => pointer.low(),
            _ => self.widen_pointer(pointer),
        })
    }

    /// A generic pointer in another address space, or null if it points elsewhere.
    pub(super) fn narrow_pointer(&mut self, inst: Value) -> Result<Operand> {
        let pointer = self.operand(inst, 0);
        if let Some(space @ (AddressSpace::Local | AddressSpace::Private)) = self.func.ty(inst).address_space() {
            let aperture = self.aperture(space)?;
            return Ok(self.choose_if(
                IntPredicate::Eq,
                [pointer.high(), aperture],
                pointer.low(),
                imm(self.layout.segment_null),
            ));
        }
        [AddressSpace::Local, AddressSpace::Private].into_iter().try_fold(pointer, |global, space| {
            let aperture = self.aperture(space)?;
            Ok(self.choose_if(IntPredicate::Ne, [pointer.high(), aperture], global, imm64(0)))
        })
    }

    /// The full address that a 32-bit pointer to constant memory stands for.
    pub(super) fn widen_pointer(&self, pointer: Operand) -> Operand {
        let stated = self.func.attributes.string("amdgpu-32bit-address-high-bits");
        let parse = |text: &str| {
            text.strip_prefix("0x").map_or(text.parse().ok(), |digits| u32::from_str_radix(digits, 16).ok())
        };
        if pointer.is_wide() { pointer } else { Operand::pair(pointer, imm(stated.and_then(parse).unwrap_or(0))) }
    }

    /// The high word of generic pointers into local or private memory.
    pub(super) fn aperture(&mut self, space: AddressSpace) -> Result<Operand> {
        let is_local = space == AddressSpace::Local;
        match self.target.generation {
            Generation::Gfx6 => bail!(self.span, "{} has no generic pointers", self.target.processor.name()),
            Generation::Gfx7 | Generation::Gfx8 => {
                Ok(self.hidden_word(if is_local { hidden::SHARED_BASE } else { hidden::PRIVATE_BASE }))
            }
            _ => Ok(self
                .op(SMovB64, &[Operand::physical(if is_local { reg::SHARED_BASE } else { reg::PRIVATE_BASE }, 2)])
                .high()),
        }
    }
}
