//! Chooses between machine operands: by SCC on the scalar unit, and by a mask on the vector unit.

use ir::IntPredicate;

use super::Selector;
use crate::mir::Opcode::*;
use crate::mir::Operand;

impl Selector<'_> {
    /// `if_true` where a comparison of integers holds, else `if_false`.
    pub(super) fn choose_if(
        &mut self,
        predicate: IntPredicate,
        compared: [Operand; 2],
        if_true: Operand,
        if_false: Operand,
    ) -> Operand {
        let is_scalar = [compared[0], compared[1], if_true, if_false].iter().all(|operand| operand.is_scalar());
        if is_scalar {
            let is_inverted = self.scalar_compare(predicate, compared[0], compared[1]);
            return self.choose_by_scc(is_inverted, if_true, if_false);
        }
        let mask = self.int_mask(predicate, compared[0], compared[1]);
        self.choose(mask, if_true, if_false)
    }

    pub(super) fn choose_by_scc(&mut self, is_inverted: bool, if_true: Operand, if_false: Operand) -> Operand {
        let (if_set, if_clear) = if is_inverted { (if_false, if_true) } else { (if_true, if_false) };
        let is_whole = |operand: Operand| match operand.as_constant() {
            Some(bits) => (-16..=64).contains(&(bits as i64)),
            None => operand.iter().all(|word| word.is_temp()),
        };
        if if_set.is_wide() && is_whole(if_set) && is_whole(if_clear) {
            return self.op(SCselectB64, &[if_set, if_clear]);
        }
        self.each_word(
            if_set,
            if_clear,
            |this, one, other| if one == other { one } else { this.op(SCselectB32, &[one, other]) },
        )
    }

    pub(super) fn choose(&mut self, mask: Operand, if_true: Operand, if_false: Operand) -> Operand {
        // Only an instruction can apply modifiers.
        let is_plain = (if_true.modifiers() | if_false.modifiers()).is_empty();
        if let Some(bits) = mask.as_constant().filter(|_| is_plain) {
            return if bits == 0 { if_false } else { if_true };
        }
        let mut result = if_true;
        for (word, &other) in
            result.iter_mut().zip(if_false.iter()).filter(|(word, other)| **word != **other || !is_plain)
        {
            let (one, other) = (Operand::one(*word), Operand::one(other));
            let chosen = self.op(VCndmask, &[other, one, mask]);
            let bits = if is_plain { self.bits_of(one).max(self.bits_of(other)) } else { 32 };
            *word = self.narrow(chosen, bits)[0];
        }
        result
    }

    /// The left operand if the comparison, a strict one, holds; else the right.
    pub(super) fn extreme(&mut self, predicate: IntPredicate, left: Operand, right: Operand) -> Operand {
        let (scalar, vector) = match predicate {
            _ if left.is_wide() => return self.choose_if(predicate, [left, right], left, right),
            IntPredicate::Slt => (SMinI32, VMinI32),
            IntPredicate::Sgt => (SMaxI32, VMaxI32),
            IntPredicate::Ult => (SMinU32, VMinU32),
            _ => (SMaxU32, VMaxU32),
        };
        self.either(scalar, vector, &[left, right])
    }
}
