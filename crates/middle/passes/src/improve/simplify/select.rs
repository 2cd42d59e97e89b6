//! Selects, freezes and phis.

use ir::IntPredicate::*;
use ir::{BinaryOp, CastOp, Flags, Intrinsic, Op, Value};

use super::{Freedom, NO_WRAP, Rules};

/// How far the operands of a frozen value are searched.
const MAX_DEPTH: u32 = 4;

impl Rules<'_, '_> {
    pub(super) fn select_rules(&mut self, inst: Value) -> Option<Value> {
        let ([condition, if_true, if_false], ty) = (self.b.operands(inst), self.b.ty(inst));
        match [condition, if_true, if_false].map(|value| self.b.op(value)) {
            [Op::Const(0), ..] | [_, Op::Undef, _] => return Some(if_false),
            [Op::Const(_) | Op::Undef, ..] | [.., Op::Undef] => return Some(if_true),
            _ if if_true == if_false => return Some(if_true),
            [_, Op::Select, _] if self.b.arg(if_true, 0) == condition => {
                return Some(self.select(condition, self.b.arg(if_true, 1), if_false));
            }
            [.., Op::Select] if self.b.arg(if_false, 0) == condition => {
                return Some(self.select(condition, if_true, self.b.arg(if_false, 2)));
            }
            _ => {}
        }
        if let Some(inverse) = self.as_not(condition) {
            return Some(self.select(inverse, if_false, if_true));
        }
        if !ty.is_int() || self.b.ty(condition) != ty.with_scalar(ir::Type::BOOL) {
            return None;
        }
        let is_bool = ty.bits() == 1;
        match (self.b.as_int(if_true), self.b.as_int(if_false)) {
            (_, Some(0)) if is_bool => Some(self.binary(BinaryOp::And, condition, if_true)),
            (Some(-1), _) if is_bool => Some(self.binary(BinaryOp::Or, condition, if_false)),
            (Some(0), _) | (_, Some(-1)) if is_bool => {
                let inverse = self.not(condition);
                Some(if self.b.as_int(if_true) == Some(0) {
                    self.binary(BinaryOp::And, inverse, if_false)
                } else {
                    self.binary(BinaryOp::Or, inverse, if_true)
                })
            }
            (Some(1), Some(0)) => Some(self.cast(CastOp::ZExt, condition, ty)),
            (Some(-1), Some(0)) => Some(self.cast(CastOp::SExt, condition, ty)),
            _ => self.select_by_compare(condition, if_true, if_false),
        }
    }

    fn select_by_compare(&mut self, condition: Value, if_true: Value, if_false: Value) -> Option<Value> {
        let Op::ICmp(predicate) = self.b.op(condition) else { return None };
        let [left, right] = self.b.operands(condition);
        let is_negation = |value: Value| {
            self.as_binary(value, BinaryOp::Sub).is_some_and(|[zero, of]| of == left && self.b.as_bits(zero) == Some(0))
        };
        let (intrinsic, args) = match predicate {
            Slt | Sle if self.b.as_int(right) == Some(0) && if_false == left && is_negation(if_true) => {
                (Intrinsic::Abs, &[left][..])
            }
            Sgt | Sge if self.b.as_int(right) == Some(0) && if_true == left && is_negation(if_false) => {
                (Intrinsic::Abs, &[left][..])
            }
            _ => {
                let predicate = match [if_true, if_false] {
                    arms if arms == [left, right] => predicate,
                    arms if arms == [right, left] => predicate.swapped(),
                    _ => return None,
                };
                let intrinsic = match predicate {
                    Eq => return Some(if_false),
                    Ne => return Some(if_true),
                    Ult | Ule => Intrinsic::UMin,
                    Ugt | Uge => Intrinsic::UMax,
                    Slt | Sle => Intrinsic::SMin,
                    Sgt | Sge => Intrinsic::SMax,
                };
                (intrinsic, &[left, right][..])
            }
        };
        let ty = self.b.ty(left);
        (self.freedom == Freedom::Any && (2..=64).contains(&ty.bits()))
            .then(|| self.build(Op::Intrinsic(intrinsic), ty, args, Flags::empty()))
    }

    /// An operation on a choice of two constants, and on constants besides, is a choice of its results.
    pub(super) fn through_select(&mut self, inst: Value) -> Option<Value> {
        let mut args = self.b.copy_args(inst);
        let (choice, ty) = (args[0], self.b.ty(inst));
        let is_number =
            |value: &Value| self.b.as_bits(*value).is_some() && (1..=64).contains(&self.b.ty(*value).bits());
        let is_scalar = !ty.is_vector() && !self.b.ty(choice).is_vector();
        let is_choice = is_scalar && self.b.op(choice) == Op::Select && self.b.args(choice)[1..].iter().all(is_number);
        let is_cheap = ty.bits() == 1
            || (self.has_one_use(choice) && matches!(ty.bits(), 32 | 64) && ty.bits() <= self.b.ty(choice).bits());
        if !is_choice || !is_cheap || !args[1..].iter().all(is_number) {
            return None;
        }
        let [if_true, if_false] = [1, 2].map(|arm| {
            args[0] = self.b.arg(choice, arm);
            let bits: smallvec::SmallVec<[u64; 2]> = args.iter().filter_map(|&arg| self.b.as_bits(arg)).collect();
            ir::eval::scalar(self.b.op(inst), self.b.ty(choice), ty, &bits).map(|bits| self.b.constant(ty, bits))
        });
        Some(self.select(self.b.arg(choice, 0), if_true?, if_false?))
    }

    /// A branch may test a frozen value whose promise not to wrap was broken, so ranges must not see through it.
    /// They are done with by the time that code is lowered.
    pub(super) fn freeze_rules(&mut self, freeze: Value) -> Option<Value> {
        let value = self.b.arg(freeze, 0);
        if self.b.op(value) == Op::Undef {
            return Some(self.b.func.zero(self.b.ty(freeze)));
        }
        (self.freedom == Freedom::Lowered || !self.may_rest_on_promise(value, 0)).then_some(value)
    }

    fn may_rest_on_promise(&self, value: Value, depth: u32) -> bool {
        match self.b.op(value) {
            Op::Phi => true,
            Op::Binary(_) | Op::ICmp(_) | Op::Cast(_) | Op::Select | Op::Intrinsic(_) => {
                depth == MAX_DEPTH
                    || self.b.flags(value).intersects(NO_WRAP)
                    || self.b.args(value).iter().any(|&arg| self.may_rest_on_promise(arg, depth + 1))
            }
            _ => false,
        }
    }

    /// A phi of one value is that value. Beside `undef`, only one that is defined everywhere will do.
    pub(super) fn phi_rules(&mut self, phi: Value) -> Option<Value> {
        let others = || self.b.args(phi).iter().copied().filter(|&arg| arg != phi);
        let first = others().find(|&arg| self.b.op(arg) != Op::Undef)?;
        let is_everywhere = !self.b.op(first).is_instruction();
        others().all(|arg| arg == first || (is_everywhere && self.b.op(arg) == Op::Undef)).then_some(first)
    }
}
