//! Comparisons of integers and pointers.

use ir::IntPredicate::{self, *};
use ir::{BinaryOp, CastOp, Flags, Op, Type, Value};

use super::Rules;

impl Rules<'_, '_> {
    pub(super) fn integer_compare(&mut self, inst: Value) -> Option<Value> {
        let (Op::ICmp(predicate), [left, right]) = (self.b.op(inst), self.b.operands(inst)) else { return None };
        if let Some(truth) = self.decide(predicate, left, right) {
            return Some(self.b.func.constant(self.b.ty(inst), truth.into()));
        }
        self.compare_narrower(predicate, left, right)
            .or_else(|| self.compare_with_constant(predicate, left, right))
            .or_else(|| self.absorb_one(predicate, left, right))
            .or_else(|| self.through_select(inst))
    }

    pub(super) fn inverse_compare(&mut self, compare: Value) -> Value {
        let inverse = match self.b.op(compare) {
            Op::ICmp(predicate) => Op::ICmp(predicate.inverse()),
            Op::FCmp(predicate) => Op::FCmp(predicate.inverse()),
            op => unreachable!("{op:?} is not a comparison"),
        };
        self.build(inverse, self.b.ty(compare), &self.b.copy_args(compare), self.b.flags(compare))
    }

    fn decide(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Option<bool> {
        if left == right && self.b.op(left) != Op::Undef {
            return Some(ir::eval::compare_ints(predicate, 1, 0, 0));
        }
        let Type::Int(..=64) = self.b.ty(left) else { return None };
        let (left, right) = (self.bits(left), self.bits(right));
        let range = |bits: ir::analysis::Bits| match bits.signed_range() {
            (least, greatest) if predicate.is_signed() => (i128::from(least), i128::from(greatest)),
            _ => (bits.ones.into(), bits.max().into()),
        };
        let ((left_min, left_max), (right_min, right_max)) = (range(left), range(right));
        let choose = |always: bool, never: bool| (always || never).then_some(always);
        let differ = left.ones & right.zeros != 0 || left.zeros & right.ones != 0;
        match predicate.unsigned() {
            Eq => choose(false, differ),
            Ne => choose(differ, false),
            Ult => choose(left_max < right_min, left_min >= right_max),
            Ule => choose(left_max <= right_min, left_min > right_max),
            Ugt => choose(left_min > right_max, left_max <= right_min),
            _ => choose(left_min >= right_max, left_max < right_min),
        }
    }

    /// `a + 1 <= b` is `a < b`, and so on.
    fn absorb_one(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Option<Value> {
        let stepped = |(predicate, sum, other): (IntPredicate, Value, Value)| {
            let (base, step) = self
                .as_binary_imm(sum, BinaryOp::Add)
                .filter(|_| self.b.flags(sum).contains(Flags::NO_SIGNED_WRAP) && self.has_one_use(sum))?;
            let absorbed = [(Sle, 1, Slt), (Sgt, 1, Sge), (Sge, -1, Sgt), (Slt, -1, Sle)]
                .into_iter()
                .find(|rule| (rule.0, rule.1) == (predicate, step))?;
            Some((absorbed.2, base, other))
        };
        let (predicate, left, right) =
            [(predicate, left, right), (predicate.swapped(), right, left)].into_iter().find_map(stepped)?;
        Some(self.icmp(predicate, left, right))
    }

    fn compare_narrower(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Option<Value> {
        let (mut extension, first) = self.as_extension(left)?;
        let narrow = self.b.ty(first);
        if self.bits(first).is_non_negative() && self.as_cast(right, CastOp::SExt).is_some() {
            extension = CastOp::SExt;
        }
        // A test for zero does not care how the value is extended, so each target can choose.
        let tests_zero = predicate.is_equality() && self.b.as_bits(right) == Some(0);
        let is_cheaper = narrow == Type::I32
            || (narrow.bits() == 1 && self.b.op(right).is_constant())
            || (tests_zero && self.has_one_use(left) && self.may_compute_in(narrow));
        let second = self.narrowed(right, extension, narrow).filter(|_| is_cheaper)?;
        Some(self.icmp(if extension == CastOp::ZExt { predicate.unsigned() } else { predicate }, first, second))
    }

    fn compare_with_constant(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Option<Value> {
        let (constant, ty) = (self.b.as_int(right)?, self.b.ty(left));
        if ty.bits() == 1 {
            return Some(match [0, 1].map(|bit| ir::eval::compare_ints(predicate, 1, bit, constant as u64 & 1)) {
                [false, true] => left,
                [true, false] => self.not(left),
                [always, _] => self.b.constant(ty, always.into()),
            });
        }
        let with = |this: &mut Self, predicate, value: Value, constant: i64| {
            let constant = this.b.int(ty, constant);
            Some(this.icmp(predicate, value, constant))
        };
        match (predicate, constant, self.b.op(left)) {
            (Ugt, 0, _) | (Uge, 1, _) => with(self, Ne, left, 0),
            (Ule, 0, _) | (Ult, 1, _) => with(self, Eq, left, 0),
            (Eq | Ne, 0, Op::Binary(BinaryOp::Sub | BinaryOp::Xor)) => {
                let [first, second] = self.b.operands(left);
                Some(self.icmp(predicate, first, second))
            }
            (Eq | Ne, 0, Op::Binary(BinaryOp::SRem)) => {
                let (dividend, divisor) =
                    self.as_binary_imm(left, BinaryOp::SRem).filter(|&(_, by)| by > 0 && by.count_ones() == 1)?;
                let low = self.binary_imm(BinaryOp::And, dividend, divisor - 1);
                with(self, predicate, low, 0)
            }
            (_, _, Op::Binary(BinaryOp::Add)) if self.has_one_use(left) => {
                let (base, addend) = self.as_binary_imm(left, BinaryOp::Add)?;
                let moved = constant.checked_sub(addend)?;
                let is_exact = self.b.flags(left).contains(Flags::NO_SIGNED_WRAP)
                    && ir::sign_extend(moved as u64, ty.bits()) == moved;
                (predicate.is_equality() || (predicate.is_signed() && is_exact))
                    .then(|| with(self, predicate, base, moved))?
            }
            _ => None,
        }
    }
}
