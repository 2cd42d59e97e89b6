//! Phis: one for each word, or one for a whole mask where lanes arrive at different times.

use ir::{Function, Type, Value};
use smallvec::SmallVec;

use super::Selector;
use crate::divergence::{Class, Divergence};
use crate::mir::{Bank, BlockId, Entry, Inst, Marks, Opcode, Operand, Word};

/// Hands the operands of each join's phis to its predecessors, so that none has to search for its own.
pub(super) fn outgoing(func: &Function, plan: &Divergence) -> Vec<SmallVec<[Value; 2]>> {
    let mut outgoing = vec![SmallVec::new(); plan.order.len()];
    for (&join, _) in plan.order.iter().zip(&plan.nodes).filter(|(_, node)| node.preds.len() > 1) {
        let incoming = func.phis(join).iter().flat_map(|&phi| func.incoming(phi));
        for (from, value) in incoming.filter(|&(from, _)| plan.order[plan.positions[from]] == from) {
            outgoing[plan.positions[from]].push(value);
        }
    }
    outgoing
}

impl Selector<'_> {
    /// Makes the phis of a block, unless that is done. Their operands start undefined.
    pub(super) fn create_phis(&mut self, at: BlockId) {
        let (func, node) = (self.func, &self.plan.nodes[at]);
        for &phi in func.phis(self.plan.order[at]) {
            let gathers_masks = func.ty(phi) == Type::BOOL && node.flow.entry != Entry::Direct;
            if !self.values[phi].is_empty() || node.preds.len() == 1 && !gathers_masks {
                continue;
            }
            let is_scalar = func.ty(phi) == Type::BOOL || self.plan.classes[phi] == Class::Scalar;
            let (first_new, count) = (self.out.temp_count, self.word_count(func.ty(phi)));
            let words = self.temps(if is_scalar { Bank::Scalar } else { Bank::Vector }, count);
            for result in words.chunks(if gathers_masks { count } else { 1 }) {
                let op = if gathers_masks { Opcode::MaskPhi } else { Opcode::Phi };
                let mut inst = Inst::new(op, func.span_of(phi)).def(result);
                node.preds.iter().for_each(|_| inst.push_arg(&[Word::UNDEF; 2][..result.len()], Marks::empty()));
                self.out.blocks[at].insts.push(inst);
            }
            self.define(phi, words, first_new);
        }
    }

    /// Gives the phis of a successor their operands from the current block.
    pub(super) fn feed_phis(&mut self, next: BlockId) {
        let (func, is_join) = (self.func, self.plan.nodes[next].preds.len() > 1);
        self.create_phis(next);
        let edge = self.out.blocks[next].edge_from(self.block);
        let mut position = 0;
        for (index, &phi) in func.phis(self.plan.order[next]).iter().enumerate() {
            let given = if is_join {
                self.outgoing[self.block][index]
            } else {
                func.incoming_from(phi, self.plan.order[self.block])
            };
            let mut words = self.words(given);
            if self.values[phi].is_empty() {
                // Lanes leave a loop at different times, so each keeps its own copy of a scalar.
                if self.plan.nodes[next].flow.entry != Entry::Direct {
                    for word in words.iter_mut().filter(|word| word.is_in(Bank::Scalar)) {
                        *word = self.op(Opcode::VMovB32, &[Operand::one(*word)])[0];
                    }
                }
                self.values[phi] = words;
                continue;
            }
            let mut rest = &words[..];
            while !rest.is_empty() {
                let inst = &mut self.out.blocks[next].insts[position];
                let (given, later) = rest.split_at(inst.defs().len());
                let slots = &mut inst.args_mut()[edge * given.len()..];
                slots.iter_mut().zip(given).for_each(|(slot, &word)| slot.set(word));
                (rest, position) = (later, position + 1);
            }
        }
    }
}
