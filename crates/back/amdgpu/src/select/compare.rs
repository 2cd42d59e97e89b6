//! Booleans. A uniform comparison is made again at each use, so that SCC never has to be kept.

use ir::{BinaryOp, FloatPredicate, IntPredicate, Op, Result, Type, Value, bail};

use super::Selector;
use crate::Generation;
use crate::mir::Opcode::*;
use crate::mir::{Detail, Operand, Options, Traits, Words, imm};
use crate::target::MaskOp;

impl Selector<'_> {
    /// The operands of a comparison of integers, cut to one word if that gives the same answer.
    fn compared(&mut self, inst: Value, predicate: IntPredicate) -> (IntPredicate, Operand, Operand) {
        let [left, right] = self.func.operands(inst);
        let (first, second) = (self.get(left), self.get(right));
        if first.is_wide() && self.func.ty(left).is_int() {
            if self.significant_bits(left).max(self.significant_bits(right)) <= 32 {
                return (predicate.unsigned(), first.low(), second.low());
            } else if self.signed_bits(left).max(self.signed_bits(right)) <= 32 {
                return (predicate, first.low(), second.low());
            } else if second.low().is(0) && matches!(predicate.unsigned(), IntPredicate::Ult | IntPredicate::Uge) {
                return (predicate, first.high(), second.high());
            }
        }
        (predicate, first, second)
    }

    pub(super) fn compare(&mut self, inst: Value, is_inverted: bool) -> Operand {
        match self.func.op(inst) {
            Op::ICmp(predicate) => {
                let (predicate, left, right) =
                    self.compared(inst, if is_inverted { predicate.inverse() } else { predicate });
                let has_scalar_form = !left.is_wide() || predicate.is_equality() && self.target.since(Generation::Gfx8);
                // One vector comparison is shorter than two scalar instructions, if it can read both operands.
                let fits_vector = self.fits_beside_sgpr(right);
                if !(left.is_scalar() && right.is_scalar() && has_scalar_form) || fits_vector {
                    return self.int_mask(predicate, left, right);
                }
                let is_inverted = self.scalar_compare(predicate, left, right);
                self.mask_from_scc(is_inverted)
            }
            Op::FCmp(predicate) => self.compare_floats(inst, if is_inverted { predicate.inverse() } else { predicate }),
            _ => unreachable!("only comparisons are compared"),
        }
    }

    /// Whether a vector instruction can read this scalar as well as an SGPR.
    fn fits_beside_sgpr(&self, scalar: Operand) -> bool {
        self.target.since(Generation::Gfx10) || scalar.as_constant().is_some_and(|bits| bits <= 64)
    }

    fn compare_floats(&mut self, inst: Value, predicate: FloatPredicate) -> Operand {
        if matches!(predicate, FloatPredicate::False | FloatPredicate::True) {
            return self.target.mask(predicate == FloatPredicate::True);
        }
        let ty = self.func.ty(self.func.arg(inst, 0));
        let [left, right] = [0, 1].map(|index| self.float_operand(inst, index));
        let op = self.by_precision(ty, [VCmpF16, VCmpF32, VCmpF64]);
        self.float_mask(op, predicate, left, right)
    }

    fn mask_from_scc(&mut self, is_inverted: bool) -> Operand {
        let masks = [self.target.mask(!is_inverted), self.target.mask(is_inverted)];
        let mask = self.op(self.target.mask_op(MaskOp::Select), &masks);
        self.facts[mask[0].index()].is_whole = true;
        mask
    }

    /// Compares scalars into SCC. Returns whether SCC then says the opposite.
    pub(super) fn scalar_compare(&mut self, predicate: IntPredicate, left: Operand, right: Operand) -> bool {
        use IntPredicate::*;
        if !left.is_wide() || predicate.is_equality() && self.target.since(Generation::Gfx8) {
            let op = if left.is_wide() { SCmp64 } else { SCmp32 };
            self.fresh_op(op, &[left, right], Detail::Int(predicate), Options::empty());
            return false;
        }
        let fits_vector = self.fits_beside_sgpr(right);
        let is_whole = |operand: Operand| operand[0].kind == operand[1].kind;
        if predicate.is_equality() || predicate.is_signed() && fits_vector && is_whole(left) && is_whole(right) {
            let mask = self.int_mask(predicate, left, right);
            self.test_mask(mask);
            return false;
        }
        // The borrow of a subtraction, after signed numbers are moved into the unsigned range.
        let bias = imm(u32::from(predicate.is_signed()) << 31);
        let [left, right] = [left, right].map(|operand| operand.with_high(self.xor(operand.high(), bias)));
        let predicate = predicate.unsigned();
        let (left, right) = if matches!(predicate, Ult | Uge) { (left, right) } else { (right, left) };
        self.fresh(SSubU32, &[left.low(), right.low()]);
        self.fresh(SSubbU32, &[left.high(), right.high()]);
        matches!(predicate, Uge | Ule)
    }

    /// Sets SCC if an active lane has its bit in a mask.
    fn test_mask(&mut self, mask: Operand) {
        let is_clean = self.is_exact(mask) || self.facts_of(mask).is_some_and(|facts| facts.is_whole);
        let last = self.out.blocks[self.block].insts.last().filter(|last| last.op.is(Traits::SETS_SCC));
        if !(is_clean && last.is_some_and(|last| last.defs().first().is_some_and(|def| def.is_same(mask[0])))) {
            self.fresh(self.target.mask_op(MaskOp::And), &[mask, self.target.exec()]);
        }
    }

    /// Brings a uniform boolean to SCC. Returns whether SCC then says the opposite.
    pub(super) fn set_scc(&mut self, condition: Value) -> bool {
        if let Some(inner) = self.negated(condition) {
            return !self.set_scc(inner);
        }
        if let Op::ICmp(predicate) = self.func.op(condition) {
            let (predicate, left, right) = self.compared(condition, predicate);
            if left.is_scalar() && right.is_scalar() {
                return self.scalar_compare(predicate, left, right);
            }
        }
        if let Op::FCmp(predicate) = self.func.op(condition)
            && self.compare_scalar_floats(condition, predicate)
        {
            return false;
        }
        let mask = self.get(condition);
        self.test_mask(mask);
        false
    }

    /// What a boolean is the negation of, unless that is a negation too.
    fn negated(&self, value: Value) -> Option<Value> {
        let func = self.func;
        let is_not = |value| func.op(value) == Op::Binary(BinaryOp::Xor) && func.as_bits(func.arg(value, 1)) == Some(1);
        is_not(value).then(|| func.arg(value, 0)).filter(|&inner| !is_not(inner))
    }

    /// The mask of a boolean, or of its negation.
    pub(super) fn condition(&mut self, value: Value, is_inverted: bool) -> Operand {
        let (value, is_inverted) = self.negated(value).map_or((value, is_inverted), |inner| (inner, !is_inverted));
        let mask = self.get(value);
        if !is_inverted {
            return mask;
        }
        let is_recent = self.facts_of(mask).is_some_and(|facts| facts.is_whole) || self.is_exact(mask);
        if matches!(self.func.op(value), Op::ICmp(_) | Op::FCmp(_)) && is_recent {
            return self.compare(value, true);
        }
        if let Some(bits) = mask.as_constant() {
            return self.target.mask(bits == 0);
        }
        let inverse = self.op(self.target.mask_op(MaskOp::AndNot), &[self.target.exec(), mask]);
        self.note_exact(inverse);
        inverse
    }

    /// A mask with no bit of an inactive lane.
    pub(super) fn exact_mask(&mut self, value: Value) -> Operand {
        let mask = self.get(value);
        if self.is_exact(mask) { mask } else { self.op(self.target.mask_op(MaskOp::And), &[mask, self.target.exec()]) }
    }

    pub(super) fn mask_logic(&mut self, inst: Value, op: BinaryOp) -> Result<Operand> {
        let [mut left, mut right] = self.func.operands(inst);
        if self.negated(inst).is_some() {
            return Ok(self.condition(left, true));
        }
        if self.negated(left).is_some() {
            (left, right) = (right, left);
        }
        let (op, right) = match (op, self.negated(right)) {
            (BinaryOp::And, Some(inner)) => (MaskOp::AndNot, inner),
            (BinaryOp::Or, Some(inner)) => (MaskOp::OrNot, inner),
            (BinaryOp::And, None) => (MaskOp::And, right),
            (BinaryOp::Or, None) => (MaskOp::Or, right),
            (BinaryOp::Xor, _) => (MaskOp::Xor, right),
            _ => bail!(self.span, "AMDGPU cannot do arithmetic on booleans"),
        };
        let (left, right) = (self.get(left), self.get(right));
        Ok(self.combine_masks(op, left, right))
    }

    pub(super) fn combine_masks(&mut self, op: MaskOp, left: Operand, right: Operand) -> Operand {
        let all = self.target.mask(true);
        match op {
            MaskOp::And | MaskOp::Or if left.as_constant().is_some() && right.as_constant().is_none() => {
                return self.combine_masks(op, right, left);
            }
            MaskOp::And if right == all => return left,
            MaskOp::Or | MaskOp::AndNot if right.is(0) => return left,
            _ => {}
        }
        let result = self.op(self.target.mask_op(op), &[left, right]);
        let is_exact = match op {
            MaskOp::And => self.is_exact(left) || self.is_exact(right),
            MaskOp::AndNot => self.is_exact(left),
            MaskOp::OrNot => false,
            _ => self.is_exact(left) && self.is_exact(right),
        };
        if is_exact {
            self.note_exact(result);
        }
        let is_whole = [left, right].iter().all(|&mask| self.facts_of(mask).is_none_or(|facts| facts.is_whole));
        self.facts[result[0].index()].is_whole = is_whole;
        result
    }

    pub(super) fn select_value(&mut self, inst: Value) -> Words {
        let [condition, if_true, if_false] = self.func.operands(inst);
        if self.func.ty(inst) == Type::BOOL {
            let [mask, if_true, if_false] = [condition, if_true, if_false].map(|value| self.get(value));
            let all = self.target.mask(true);
            return Words::from_slice(&match (if_true, if_false) {
                _ if if_false.is(0) => self.combine_masks(MaskOp::And, mask, if_true),
                _ if if_true == all => self.combine_masks(MaskOp::Or, mask, if_false),
                _ if if_true.is(0) => self.combine_masks(MaskOp::AndNot, if_false, mask),
                _ if if_false == all => self.combine_masks(MaskOp::OrNot, if_true, mask),
                _ => {
                    let taken = self.combine_masks(MaskOp::And, mask, if_true);
                    let others = self.combine_masks(MaskOp::AndNot, if_false, mask);
                    self.combine_masks(MaskOp::Or, taken, others)
                }
            });
        }
        let (mut first, mut second) = (self.words(if_true), self.words(if_false));
        if self.func.ty(inst) == Type::Float
            && !(first[0].is_in(crate::mir::Bank::Scalar) && second[0].is_in(crate::mir::Bank::Scalar))
        {
            let operands = [1, 2].map(|index| self.float_operand(inst, index));
            if operands.iter().any(|operand| !operand.modifiers().is_empty()) {
                let mask = self.get(condition);
                return Words::from_slice(&self.choose(mask, operands[0], operands[1]));
            }
        }
        for (chosen, other) in first.chunks_mut(2).zip(second.chunks_mut(2)) {
            let result = self.choose_by(condition, Operand::of(chosen), Operand::of(other));
            chosen.copy_from_slice(&result);
        }
        first
    }

    pub(super) fn choose_by(&mut self, condition: Value, if_true: Operand, if_false: Operand) -> Operand {
        if self.plan.classes[condition] == crate::divergence::Class::Scalar
            && if_true.is_scalar()
            && if_false.is_scalar()
        {
            let is_inverted = self.set_scc(condition);
            return self.choose_by_scc(is_inverted, if_true, if_false);
        }
        let (condition, if_true, if_false) = match self.negated(condition) {
            Some(inner) => (inner, if_false, if_true),
            None => (condition, if_true, if_false),
        };
        let mask = self.get(condition);
        self.choose(mask, if_true, if_false)
    }

    /// The mask of the lanes in which a word's lowest bit is set.
    pub(super) fn mask_from_bit(&mut self, word: Operand) -> Operand {
        let bit = self.and(word, imm(1));
        match bit.as_constant() {
            Some(bit) => self.target.mask(bit != 0),
            None => self.int_mask(IntPredicate::Ne, bit, imm(0)),
        }
    }
}
