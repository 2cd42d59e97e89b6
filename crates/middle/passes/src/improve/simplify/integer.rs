//! Integer arithmetic and logic.

use ir::BinaryOp::{self, *};
use ir::{CastOp, Flags, Intrinsic, Op, Type, Value, bit_mask};

use super::{Freedom, NO_WRAP, Rules};

impl Rules<'_, '_> {
    pub(super) fn integer_binary(&mut self, inst: Value, op: BinaryOp) -> Option<Value> {
        let [left, right] = self.b.operands(inst);
        let constant = self.b.as_int(right);
        self.infer_flags(inst, op);
        constant
            .and_then(|constant| {
                self.with_constant(inst, op, left, constant).or_else(|| self.reassociate(inst, op, left, constant))
            })
            .or_else(|| self.cancel(inst, op, left, right))
            .or_else(|| self.by_known_bits(inst, op, left, right))
            .or_else(|| self.divide_by_shifted(op, left, right))
            .or_else(|| self.logic(op, left, right))
            .or_else(|| self.through_select(inst))
            .or_else(|| self.narrow_to_32_bits(inst, op))
    }

    fn infer_flags(&mut self, inst: Value, op: BinaryOp) {
        let Type::Int(width @ 2..=64) = self.b.ty(inst) else { return };
        let [left, right] = self.b.operands(inst).map(|arg| self.bits(arg));
        let (left_max, right_max) = (u128::from(left.max()), u128::from(right.max()));
        let mut flags = self.b.flags(inst);
        let max = match op {
            Add if left_max & right_max == 0 => return self.b.set_flags(inst, flags | NO_WRAP),
            Add => left_max + right_max,
            Mul => left_max * right_max,
            Shl if right_max < 64 => left_max << right_max,
            Or if left_max & right_max == 0 => return self.b.set_flags(inst, flags | Flags::DISJOINT),
            _ => return,
        };
        let stays_positive = flags.contains(Flags::NO_SIGNED_WRAP) && left.is_non_negative() && right.is_non_negative();
        if max >> (width - 1) == 0 {
            flags |= NO_WRAP;
        } else if max >> width == 0 || stays_positive {
            flags |= Flags::NO_UNSIGNED_WRAP;
        }
        self.b.set_flags(inst, flags);
    }

    fn with_constant(&mut self, inst: Value, op: BinaryOp, left: Value, constant: i64) -> Option<Value> {
        let (ty, flags) = (self.b.ty(inst), self.b.flags(inst));
        let unsigned = constant as u64 & bit_mask(ty.bits());
        let log2 = unsigned.is_power_of_two().then(|| i64::from(unsigned.ilog2()));
        Some(match (op, constant) {
            (Add | Sub | Or | Xor | Shl | LShr | AShr, 0) | (Mul | UDiv | SDiv, 1) | (And, -1) => left,
            (Mul | And, 0) | (Or, -1) => self.b.arg(inst, 1),
            (URem | SRem, 1) | (SRem, -1) => self.b.zero(ty),
            _ if ty.bits() == 1 => return None,
            (Mul | SDiv, -1) => {
                let zero = self.b.zero(ty);
                self.binary_with(Sub, zero, left, flags & Flags::NO_SIGNED_WRAP)
            }
            (Sub, _) => {
                let negated = self.b.int(ty, constant.wrapping_neg());
                let kept = if unsigned == 1 << (ty.bits() - 1) { Flags::empty() } else { Flags::NO_SIGNED_WRAP };
                self.binary_with(Add, left, negated, flags & kept)
            }
            (Mul, 0..) => {
                let count = self.b.int(ty, log2?);
                self.binary_with(Shl, left, count, flags)
            }
            (UDiv, _) => self.binary_imm(LShr, left, log2?),
            (SDiv, 0..) if flags.contains(Flags::EXACT) => self.binary_imm(AShr, left, log2?),
            (URem, _) => self.binary_imm(And, left, log2.map(|_| constant.wrapping_sub(1))?),
            _ => return None,
        })
    }

    /// Merges `(x op a) op b`.
    fn reassociate(&mut self, inst: Value, op: BinaryOp, left: Value, outer: i64) -> Option<Value> {
        let Op::Binary(mut inner_op) = self.b.op(left) else { return self.extend_in_place(inst, op, left, outer) };
        if let (Add, Some([minuend, taken])) = (op, self.as_binary(left, Sub))
            && let Some(first) = self.b.as_int(minuend)
        {
            return Some(self.subtract_from(i128::from(first) + i128::from(outer), taken, [inst, left]));
        }
        let (base, inner) = self.as_binary_imm(left, inner_op)?;
        let (ty, width) = (self.b.ty(inst), i64::from(self.b.ty(inst).bits()));
        let mut shared = self.b.flags(inst) & self.b.flags(left);
        if op == Add && inner_op == Or && self.b.flags(left).contains(Flags::DISJOINT) {
            (inner_op, shared) = (Add, self.b.flags(inst));
        }
        if (op.is_shift() && !(0..width).contains(&outer)) || (inner_op.is_shift() && !(0..width).contains(&inner)) {
            return None;
        }
        let mut exact = |this: &mut Self, op, exact: Option<i64>, wrapped: i64| {
            let constant = this.b.int(ty, wrapped);
            if exact != this.b.as_int(constant) {
                shared -= Flags::NO_SIGNED_WRAP;
            }
            this.binary_with(op, base, constant, shared & NO_WRAP)
        };
        let low_bits = |count: i64| bit_mask(count as u32) as i64;
        Some(match (inner_op, op) {
            (Add, Add) => exact(self, Add, inner.checked_add(outer), inner.wrapping_add(outer)),
            (Mul, Mul) => exact(self, Mul, inner.checked_mul(outer), inner.wrapping_mul(outer)),
            (Shl, Mul) if inner < width - 1 => exact(self, Mul, outer.checked_mul(1 << inner), outer << inner),
            (Mul, Shl) if outer < width - 1 && self.has_one_use(left) => {
                exact(self, Mul, inner.checked_mul(1 << outer), inner << outer)
            }
            (And, And) => self.binary_imm(And, base, inner & outer),
            (Or, Or) => self.binary_imm(Or, base, inner | outer),
            (Xor, Xor) => self.binary_imm(Xor, base, inner ^ outer),
            (Or | Xor, And) if inner & outer == 0 => self.binary_imm(And, base, outer),
            (Add, And) if inner.trailing_zeros() >= 64 - outer.leading_zeros() => self.binary_imm(And, base, outer),
            (Shl, Shl) if inner + outer < width => exact(self, Shl, Some(inner + outer), inner + outer),
            (LShr, LShr) if inner + outer < width => self.binary_imm(LShr, base, inner + outer),
            (AShr, AShr) => self.binary_imm(AShr, base, (inner + outer).min(width - 1)),
            (AShr, LShr) if outer == width - 1 => self.binary_imm(LShr, base, outer),
            (AShr, And)
                if (outer as u64 & bit_mask(width as u32)) >> (width - inner).min(63) == 0
                    && self.has_one_use(left) =>
            {
                let shifted = self.binary_imm(LShr, base, inner);
                self.binary_imm(And, shifted, outer)
            }
            (And, Shl) if width <= 64 && !inner & low_bits(width - outer) == 0 => self.binary_imm(Shl, base, outer),
            (Shl, LShr) if inner == outer => self.binary_imm(And, base, low_bits(width - inner)),
            (LShr | AShr, Shl) if inner == outer => self.binary_imm(And, base, !low_bits(inner)),
            (Shl, AShr) if inner >= outer => return self.sign_extend_in_place(left, base, inner, outer),
            (UDiv, UDiv) if inner > 0 && outer > 0 => {
                self.binary_imm(UDiv, base, inner.checked_mul(outer).filter(|product| product >> (width - 1) == 0)?)
            }
            _ => return None,
        })
    }

    /// `(base << up) >> down`, where `up >= down`.
    fn sign_extend_in_place(&mut self, shifted: Value, base: Value, up: i64, down: i64) -> Option<Value> {
        let ty = self.b.ty(base);
        let narrow = ty.with_scalar(Type::Int((i64::from(ty.bits()) - up) as u16));
        let extended = if self.b.flags(shifted).contains(Flags::NO_SIGNED_WRAP)
            || i64::from(self.known.sign_bits(base)) > up
        {
            base
        } else if narrow == Type::I32 || self.as_extension(base).is_some_and(|(_, inner)| self.b.ty(inner) == narrow) {
            let low = self.cast(CastOp::Trunc, base, narrow);
            self.cast(CastOp::SExt, low, ty)
        } else {
            return None;
        };
        Some(self.binary_imm(Shl, extended, up - down))
    }

    /// A mask that keeps just what was extended is a zero extension.
    fn extend_in_place(&mut self, inst: Value, op: BinaryOp, left: Value, mask: i64) -> Option<Value> {
        let inner = self
            .as_cast(left, CastOp::SExt)
            .filter(|&inner| op == And && mask as u64 == bit_mask(self.b.ty(inner).bits()))?;
        Some(self.cast(CastOp::ZExt, inner, self.b.ty(inst)))
    }

    /// `constant - value`, in place of two instructions. It wraps only if one of them could, or the constant does.
    fn subtract_from(&mut self, constant: i128, value: Value, merged: [Value; 2]) -> Value {
        let minuend = self.b.int_like(value, constant as i64);
        let is_exact = self.b.as_int(minuend).map(i128::from) == Some(constant);
        let flags = self.b.flags(merged[0]) & self.b.flags(merged[1]) & Flags::NO_SIGNED_WRAP;
        self.binary_with(Sub, minuend, value, if is_exact { flags } else { Flags::empty() })
    }

    fn cancel(&mut self, inst: Value, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        let other_of = |[first, second]: [Value; 2], one| {
            if first == one { Some(second) } else { (second == one).then_some(first) }
        };
        let negated = |value| {
            self.as_binary(value, Sub).filter(|&[zero, _]| self.b.as_bits(zero) == Some(0)).map(|[_, inner]| inner)
        };
        let minuend = |difference, one| {
            self.as_binary(difference, Sub).filter(|&[_, taken]| taken == one).map(|[first, _]| first)
        };
        match op {
            Sub | Xor if left == right => Some(self.b.func.zero(self.b.ty(left))),
            And | Or if left == right => Some(left),
            Shl | LShr | AShr | UDiv | SDiv | URem | SRem if self.b.as_bits(left) == Some(0) => Some(left),
            Add => match (negated(left), negated(right)) {
                (_, Some(inner)) => Some(self.binary(Sub, left, inner)),
                (Some(inner), _) => Some(self.binary(Sub, right, inner)),
                _ => minuend(left, right).or(minuend(right, left)),
            },
            Sub => match (negated(right), self.as_binary(right, Sub), self.as_binary_imm(right, Add)) {
                (Some(inner), ..) => Some(self.binary(Add, left, inner)),
                (_, Some([first, second]), _) if first == left => Some(second),
                (.., Some((base, constant))) if base == left => Some(self.b.int_like(left, constant.wrapping_neg())),
                (.., Some((base, constant))) if self.b.as_int(left).is_some() => Some(self.subtract_from(
                    i128::from(self.b.as_int(left)?) - i128::from(constant),
                    base,
                    [inst, right],
                )),
                _ => other_of(self.as_binary(left, Add)?, right),
            },
            Xor => self
                .as_binary(left, Xor)
                .and_then(|pair| other_of(pair, right))
                .or_else(|| other_of(self.as_binary(right, Xor)?, left)),
            _ => None,
        }
    }

    fn by_known_bits(&mut self, inst: Value, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        let Type::Int(..=64) = self.b.ty(inst) else { return None };
        let (left_bits, right_bits) = (self.bits(left), self.bits(right));
        let both_non_negative = left_bits.is_non_negative() && right_bits.is_non_negative();
        let unsigned = match op {
            And if left_bits.max() & !right_bits.ones == 0 => return Some(left),
            Or if right_bits.max() & !left_bits.ones == 0 => return Some(left),
            URem if left_bits.max() < right_bits.ones => return Some(left),
            AShr if left_bits.is_non_negative() => LShr,
            SDiv if both_non_negative => UDiv,
            SRem if both_non_negative => URem,
            _ => return None,
        };
        Some(self.binary(unsigned, left, right))
    }

    /// `1 << count` is a power of two, whatever the count.
    fn divide_by_shifted(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        let [_, count] = self.as_binary(right, Shl).filter(|&[one, _]| self.b.as_bits(one) == Some(1))?;
        // For a dividend that is not negative, the sign bit as a divisor gives 0 both ways.
        match op {
            SDiv | SRem if !self.bits(left).is_non_negative() => None,
            UDiv | SDiv => Some(self.binary(LShr, left, count)),
            URem | SRem => {
                let mask = self.binary_imm(Add, right, -1);
                Some(self.binary(And, left, mask))
            }
            _ => None,
        }
    }

    fn logic(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        let ty = self.b.ty(left);
        match (op, self.b.op(left)) {
            (Xor, Op::ICmp(_) | Op::FCmp(_)) if self.b.as_int(right) == Some(-1) && self.has_one_use(left) => {
                return Some(self.inverse_compare(left));
            }
            (And | Or | Xor, _) => {}
            _ => return None,
        }
        if op != Xor && (self.as_not(left) == Some(right) || self.as_not(right) == Some(left)) {
            return Some(self.b.int(ty, -i64::from(op == Or)));
        }
        if let (And | Or, Some(first), Some(second)) = (op, self.as_not(left), self.as_not(right))
            && self.has_one_use(left)
            && self.has_one_use(right)
        {
            let dual = self.binary(if op == And { Or } else { And }, first, second);
            return Some(self.not(dual));
        }
        let (extension, first) = self.as_extension(left)?;
        let narrow = self.b.ty(first);
        let second = self.narrowed(right, extension, narrow).filter(|_| narrow.bits() == 1 || narrow == Type::I32)?;
        let result = self.binary(op, first, second);
        Some(self.cast(extension, result, ty))
    }

    /// GPUs have 32-bit registers, so a 64-bit operation whose result fits in one is cheaper there.
    fn narrow_to_32_bits(&mut self, inst: Value, op: BinaryOp) -> Option<Value> {
        let [left, right] =
            Some(self.b.operands(inst)).filter(|_| self.b.ty(inst) == Type::I64 && self.freedom == Freedom::Lowered)?;
        let [result, left_max, right_max] = [inst, left, right].map(|value| self.bits(value).max());
        let fits = match op {
            Add | Sub | Mul | And | Or | Xor => result >> 32 == 0,
            Shl => result >> 32 == 0 && right_max < 32,
            LShr => left_max >> 32 == 0 && right_max < 32,
            UDiv | URem => (left_max | right_max) >> 32 == 0,
            _ => false,
        };
        let [left, right] = fits.then(|| [left, right].map(|value| self.cast(CastOp::Trunc, value, Type::I32)))?;
        let narrow = self.binary(op, left, right);
        Some(self.cast(CastOp::ZExt, narrow, Type::I64))
    }

    pub(super) fn integer_intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) -> Option<Value> {
        use Intrinsic::*;
        let ty = self.b.ty(inst);
        let is_full_size =
            intrinsic == EnqueuedLocalSize || intrinsic == LocalSize && !self.b.attributes.has_uneven_groups;
        if is_full_size && let Some(size) = self.b.attributes.required_group_size {
            return Some(self.b.func.constant(ty, size[self.b.constant_arg(inst, 0) as usize].into()));
        }
        if let (LocalId | LocalSize | EnqueuedLocalSize | GroupId | GroupCount, Type::I64) = (intrinsic, ty) {
            let narrow = self.build(self.b.op(inst), Type::I32, &[self.b.arg(inst, 0)], Flags::empty());
            return Some(self.cast(CastOp::ZExt, narrow, ty));
        }
        let (Type::Int(..=64), &[left, ..]) = (ty, self.b.args(inst)) else { return None };
        let right = self.b.args(inst).get(1).copied().unwrap_or(left);
        let (left_bits, right_bits) = (self.bits(left), self.bits(right));
        let ((left_min, left_max), (right_min, right_max)) = (left_bits.signed_range(), right_bits.signed_range());
        match intrinsic {
            SMin | SMax | UMin | UMax if left == right => Some(left),
            Abs if left_bits.is_non_negative() => Some(left),
            SMin | SMax if left_max <= right_min || right_max <= left_min => {
                Some(if (left_max <= right_min) == (intrinsic == SMin) { left } else { right })
            }
            UMin | UMax if left_bits.max() <= right_bits.ones => Some(if intrinsic == UMin { left } else { right }),
            SMul24 | UMul24 if right_bits.constant().is_some_and(|bits| bits.is_power_of_two() && bits >> 23 == 0) => {
                let fits =
                    if intrinsic == SMul24 { self.known.sign_bits(left) > 8 } else { left_bits.max() >> 24 == 0 };
                fits.then(|| self.binary(Mul, left, right))
            }
            FunnelLeft | FunnelRight if self.b.as_bits(self.b.arg(inst, 2)) == Some(0) => {
                Some(if intrinsic == FunnelLeft { left } else { right })
            }
            SMin | SMax | UMin | UMax if self.freedom == Freedom::Any => {
                let (extension, first) = self.as_extension(left).filter(|&(_, first)| self.b.ty(first) == Type::I32)?;
                let second = self.narrowed(right, extension, Type::I32)?;
                let narrow = match (extension, intrinsic) {
                    (CastOp::ZExt, SMin) => UMin,
                    (CastOp::ZExt, SMax) => UMax,
                    _ => intrinsic,
                };
                let result = self.build(Op::Intrinsic(narrow), Type::I32, &[first, second], Flags::empty());
                Some(self.cast(extension, result, ty))
            }
            _ => None,
        }
    }
}
