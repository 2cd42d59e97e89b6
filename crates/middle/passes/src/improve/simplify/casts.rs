//! Casts of casts, and truncation of arithmetic.

use ir::CastOp::{self, *};
use ir::{BinaryOp, Flags, Intrinsic, Op, Type, Value, bit_mask};

use super::{Freedom, Rules};

impl Rules<'_, '_> {
    pub(super) fn cast_rules(&mut self, inst: Value, op: CastOp) -> Option<Value> {
        let (value, to) = (self.b.arg(inst, 0), self.b.ty(inst));
        match (op, self.b.op(value)) {
            _ if self.b.ty(value) == to => return Some(value),
            (Trunc | Bitcast | FpTrunc | FpExt | AddrSpaceCast, Op::Undef) => return Some(self.b.undef(to)),
            (_, Op::Cast(first)) => {
                if let Some(merged) = self.cast_of_cast(first, op, value, to) {
                    return Some(merged);
                }
            }
            _ => {}
        }
        match op {
            SExt if self.bits(value).is_non_negative() => Some(self.cast(ZExt, value, to)),
            Trunc => self.truncate(value, to),
            FpTrunc => self.narrow_float(value, to),
            _ => self.through_select(inst),
        }
    }

    fn cast_of_cast(&mut self, first: CastOp, second: CastOp, middle: Value, to: Type) -> Option<Value> {
        let source = self.b.arg(middle, 0);
        let (from, via) = (self.b.ty(source), self.b.ty(middle));
        let pointer_bits = |ty: Type| self.module.types.scalar_bits(ty);
        let resize = |extension| if to.bits() < from.bits() { Trunc } else { extension };
        let merged = match (first, second) {
            (ZExt, ZExt | SExt) => ZExt,
            (SExt, SExt) | (Trunc, Trunc) | (FpExt, FpExt) => first,
            (Bitcast, Bitcast) if self.freedom == Freedom::Any || from == to => Bitcast,
            (ZExt | SExt, Trunc) => resize(first),
            (FpExt, FpTrunc) | (AddrSpaceCast, AddrSpaceCast) if from == to => first,
            (PtrToInt, IntToPtr) if from == to && via.bits() >= pointer_bits(from) => first,
            (ZExt, UiToFp | SiToFp) if from.bits() > 1 && self.may_compute_in(from) => UiToFp,
            (SExt, SiToFp) if from.bits() > 1 && self.may_compute_in(from) => SiToFp,
            (Trunc, SExt) if self.known.sign_bits(source) > from.bits() - via.bits() => resize(SExt),
            (Trunc, ZExt) if from.bits() <= 64 && self.bits(source).max() >> via.bits() == 0 => resize(ZExt),
            (Trunc, ZExt) if from == to && via.bits() < 32 && !to.is_vector() => {
                return Some(self.binary_imm(BinaryOp::And, source, bit_mask(via.bits()) as i64));
            }
            _ => return None,
        };
        Some(self.cast(merged, source, to))
    }

    /// The low bits of most operations depend only on the low bits of their operands.
    fn truncate(&mut self, value: Value, to: Type) -> Option<Value> {
        let is_free =
            |this: &Self, operand: Value| this.b.op(operand).is_constant() || this.as_extension(operand).is_some();
        match self.b.op(value) {
            _ if to != Type::I32 => None,
            op @ Op::Intrinsic(Intrinsic::GlobalId | Intrinsic::GlobalSize | Intrinsic::GlobalOffset)
                if self.has_one_use(value) =>
            {
                Some(self.build(op, to, &[self.b.arg(value, 0)], Flags::empty()))
            }
            // What comes down from the high word is the extension's own filling.
            Op::Binary(BinaryOp::LShr | BinaryOp::AShr) if self.b.ty(value) == Type::I64 => {
                let [wide, count] = self.b.operands(value);
                let (extension, word) = self.as_extension(wide).filter(|&(_, word)| self.b.ty(word) == to)?;
                let count = self.b.as_int(count).filter(|count| (0..32).contains(count) && self.has_one_use(value))?;
                Some(self.binary_imm(if extension == SExt { BinaryOp::AShr } else { BinaryOp::LShr }, word, count))
            }
            Op::Binary(op) => {
                let [left, right] = self.b.operands(value);
                let commutes_with_truncation = match op {
                    BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => {
                        true
                    }
                    BinaryOp::Shl => self.bits(right).max() < 32,
                    _ => false,
                };
                let pays =
                    self.has_one_use(value) || (is_free(self, left) && is_free(self, right) && op != BinaryOp::Mul);
                let [left, right] =
                    (commutes_with_truncation && pays).then(|| [left, right].map(|arg| self.cast(Trunc, arg, to)))?;
                Some(self.binary(op, left, right))
            }
            Op::Select if self.has_one_use(value) => {
                let [condition, left, right] = self.b.operands(value);
                let [left, right] = [left, right].map(|arg| self.cast(Trunc, arg, to));
                Some(self.select(condition, left, right))
            }
            _ => None,
        }
    }

    /// The `narrow` value that gives this one under the extension, if it is at hand.
    pub(super) fn narrowed(&mut self, value: Value, extension: CastOp, narrow: Type) -> Option<Value> {
        if let Some((op, inner)) = self.as_extension(value).filter(|&(_, inner)| self.b.ty(inner) == narrow) {
            return (op == extension || self.bits(inner).is_non_negative()).then_some(inner);
        }
        let wide = self.b.as_bits(value).filter(|_| self.b.ty(value).bits() <= 64)?;
        let low = wide & bit_mask(narrow.bits());
        (ir::eval::cast(extension, narrow, self.b.ty(value), low) == wide).then(|| self.b.constant(narrow, low))
    }
}
