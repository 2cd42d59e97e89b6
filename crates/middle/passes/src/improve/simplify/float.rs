//! Floating point. Without fast-math flags, each rule gives the same bits for every input but a NaN.

use ir::BinaryOp::{self, *};
use ir::{CastOp, Flags, Intrinsic, Op, Type, Value};

use super::{Freedom, Rules};

impl Rules<'_, '_> {
    pub(super) fn float_binary(&mut self, inst: Value, op: BinaryOp) -> Option<Value> {
        let ([left, right], flags) = (self.b.operands(inst), self.b.flags(inst));
        // Adding -0 changes nothing, but adding +0 turns -0 into +0.
        let is_neutral = |zero: f64, negative: bool| {
            zero == 0.0 && (zero.is_sign_negative() == negative || flags.contains(Flags::NO_SIGNED_ZEROS))
        };
        match (op, self.b.as_float(left), self.b.as_float(right)) {
            (FAdd | FSub, _, Some(zero)) if is_neutral(zero, op == FAdd) => Some(left),
            (FSub, Some(zero), _) if is_neutral(zero, true) => Some(self.negate(right, flags)),
            (FMul | FDiv, _, Some(1.0)) => Some(left),
            (FMul | FDiv, _, Some(-1.0)) => Some(self.negate(left, flags)),
            (FMul, _, Some(0.0)) if flags.contains(Flags::NO_NANS | Flags::NO_SIGNED_ZEROS) => Some(right),
            (FDiv, _, Some(divisor)) => {
                let ty = self.b.ty(inst);
                let reciprocal = ty.decode_float(ty.encode_float(1.0 / divisor));
                let is_exact = divisor.to_bits() << 12 == 0 && reciprocal * divisor == 1.0;
                // A target may flush a subnormal factor to zero.
                let is_normal = reciprocal.is_finite() && reciprocal.abs() >= ty.least_normal();
                let reciprocal = (is_normal && (is_exact || flags.contains(Flags::ALLOW_RECIPROCAL)))
                    .then(|| self.b.float(ty, reciprocal))?;
                Some(self.binary_with(FMul, left, reciprocal, flags - Flags::OPENCL_ACCURACY))
            }
            _ => match (op, self.as_negation(left), self.as_negation(right)) {
                (FMul | FDiv, Some(left), Some(right)) => Some(self.binary_with(op, left, right, flags)),
                (FAdd | FSub, _, Some(right)) => {
                    Some(self.binary_with(if op == FAdd { FSub } else { FAdd }, left, right, flags))
                }
                (FAdd, Some(left), _) => Some(self.binary_with(FSub, right, left, flags)),
                (FMul | FDiv, Some(left), _) if self.b.op(right).is_constant() => {
                    let right = self.negate(right, flags);
                    Some(self.binary_with(op, left, right, flags))
                }
                _ => None,
            },
        }
    }

    fn negate(&mut self, value: Value, flags: Flags) -> Value {
        self.build(Op::FNeg, self.b.ty(value), &[value], flags & Flags::FAST)
    }

    fn as_negation(&self, value: Value) -> Option<Value> {
        (self.b.op(value) == Op::FNeg).then(|| self.b.arg(value, 0))
    }

    pub(super) fn float_negation(&mut self, inst: Value) -> Option<Value> {
        let value = self.b.arg(inst, 0);
        let product = self.as_binary(value, FMul).filter(|&[_, factor]| self.b.op(factor).is_constant());
        let Some([left, factor]) = product.filter(|_| self.has_one_use(value)) else { return self.as_negation(value) };
        let factor = self.negate(factor, Flags::empty());
        Some(self.binary_with(FMul, left, factor, self.b.flags(value)))
    }

    /// The `float` that equals a `double`, if it is at hand.
    fn as_single(&mut self, value: Value) -> Option<Value> {
        let single = self.b.ty(value).with_scalar(Type::Float);
        let constant = self.b.as_float(value).filter(|&wide| f64::from(wide as f32) == wide);
        let extended = self.as_cast(value, CastOp::FpExt).filter(|&inner| self.b.ty(inner) == single);
        extended.or_else(|| constant.map(|constant| self.b.float(single, constant)))
    }

    /// A literal without its `f` makes C compute in `double`. One such step gives what `float` would.
    pub(super) fn narrow_float(&mut self, value: Value, to: Type) -> Option<Value> {
        let (Op::Binary(op @ (FAdd | FSub | FMul | FDiv)), Type::Float) = (self.b.op(value), to.scalar()) else {
            return None;
        };
        let [left, right] = self.b.operands(value);
        let (left, right) = (self.as_single(left)?, self.as_single(right)?);
        (op != FDiv || self.freedom == Freedom::Any).then(|| self.binary_with(op, left, right, self.b.flags(value)))
    }

    pub(super) fn float_compare(&mut self, inst: Value) -> Option<Value> {
        let (Op::FCmp(predicate), [left, right]) = (self.b.op(inst), self.b.operands(inst)) else { return None };
        if let ir::FloatPredicate::False | ir::FloatPredicate::True = predicate {
            return Some(self.b.func.constant(self.b.ty(inst), u64::from(predicate == ir::FloatPredicate::True)));
        }
        if self.b.ty(left).scalar() != Type::Double {
            return self.through_select(inst);
        }
        let singles = [self.as_single(left)?, self.as_single(right)?];
        Some(self.build(self.b.op(inst), self.b.ty(inst), &singles, self.b.flags(inst)))
    }

    pub(super) fn float_intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) -> Option<Value> {
        use Intrinsic::*;
        let (args, flags) = (self.b.copy_args(inst), self.b.flags(inst));
        let (&first, rest) = args.split_first()?;
        match (intrinsic, rest, rest.first().and_then(|&second| self.b.as_float(second))) {
            (FAbs, ..) if matches!(self.b.op(first), Op::FNeg | Op::Intrinsic(FAbs)) => {
                Some(self.build(Op::Intrinsic(FAbs), self.b.ty(inst), &[self.b.arg(first, 0)], flags))
            }
            // This is how a signalling NaN is quietened, but arithmetic gives none.
            (FMin | FMax, &[second], _) if first == second => {
                matches!(self.b.op(first), Op::Binary(_) | Op::Intrinsic(FMin | FMax)).then_some(first)
            }
            (Fma | FMulAdd, &[_, addend], Some(1.0)) => Some(self.binary_with(FAdd, first, addend, flags)),
            (Fma | FMulAdd, &[_, addend], Some(-1.0)) => Some(self.binary_with(FSub, addend, first, flags)),
            (Fma | FMulAdd, &[factor, addend], _) if self.b.as_float(addend).is_some_and(is_negative_zero) => {
                Some(self.binary_with(FMul, first, factor, flags - Flags::CONTRACT))
            }
            (FMulAdd, &[factor, addend], Some(_)) if self.b.op(first).is_constant() => {
                let product = self.binary(FMul, first, factor);
                Some(self.binary_with(FAdd, addend, product, flags))
            }
            (Pow, _, Some(1.0)) => Some(first),
            (Pow, _, Some(2.0)) => Some(self.binary_with(FMul, first, first, flags)),
            (Pown, &[exponent], _) if self.b.as_int(exponent) == Some(2) => {
                Some(self.binary_with(FMul, first, first, flags))
            }
            (Ldexp, &[exponent], _) if self.b.as_int(exponent) == Some(0) => Some(first),
            _ => None,
        }
    }
}

fn is_negative_zero(value: f64) -> bool {
    value == 0.0 && value.is_sign_negative()
}
