//! The masks that edges add their lanes to. They start empty, and get their phis as the new graph grows.
//!
//! Each needs a phi wherever paths meet, so with very many at once the code would grow as their square.
//! Those beyond the first few live in spill slots from the start, which need no phis.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Lowering, Node};
use crate::allocate::Slots;
use crate::mir::Opcode::*;
use crate::mir::{Bank, Block, BlockId, Detail, Entry, Function, Marks, Operand, Word, imm};
use crate::target::MaskOp;

/// With more variables than this at once, a slot costs less than the copies for phis.
const MOST_IN_REGISTERS: usize = 16;

/// A mask that edges add lanes to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Variable {
    /// The lanes that wait at a block.
    Waiting(BlockId),
    /// The lanes in which a boolean phi, known by its result, is true.
    Phi(u32),
}

/// The variables in registers that are not empty.
pub(super) type State = SmallVec<[(Variable, Operand); 2]>;

/// Tells each loop which variables it carries. Returns the slots of the variables that get no registers.
pub(super) fn plan(func: &mut Function, blocks: &[Block], nodes: &mut [Node]) -> FxHashMap<Variable, u32> {
    let loops_left = |from: BlockId, to: BlockId| {
        let around = std::iter::successors(blocks[from].flow.header, |&header| blocks[header - 1].flow.header);
        around.take_while(move |&header| blocks[header].flow.latch < to)
    };
    // For each block, the variables whose lives start there, with the blocks that take them.
    let mut births: Vec<Vec<(Variable, BlockId)>> = vec![Vec::new(); blocks.len()];
    for (at, (block, node)) in blocks.iter().zip(&*nodes).enumerate() {
        let phis = node.mask_phis.iter().map(|phi| Variable::Phi(phi.defs()[0].value));
        for variable in phis.chain((block.flow.entry == Entry::Gather).then_some(Variable::Waiting(at))) {
            let first = block.preds[0];
            births[loops_left(first, at).last().unwrap_or(first)].push((variable, at));
        }
    }
    let (mut in_registers, mut in_slots) = (Vec::new(), FxHashMap::default());
    let mut slots = Slots::new(0, func.target.mask_words() as u32);
    for (at, births) in births.into_iter().enumerate().filter(|(_, births)| !births.is_empty()) {
        in_registers.retain(|&end| end > at);
        for (variable, end) in births {
            if in_registers.len() < MOST_IN_REGISTERS {
                in_registers.push(end);
                for header in blocks[end].preds.iter().flat_map(|&pred| loops_left(pred, end)) {
                    let carried = &mut nodes[header].carried;
                    carried.extend((carried.last() != Some(&variable)).then_some(variable));
                }
            } else {
                in_slots.insert(variable, slots.take(at..=end));
            }
        }
    }
    func.usage.lanes = slots.end;
    in_slots
}

impl Lowering<'_> {
    /// Finds the variables at the start of the new block for `at`, from those on the edges that lead there.
    pub(super) fn join_variables(&mut self, at: BlockId, arrivals: &[(BlockId, usize, State)]) {
        let mut variables = self.nodes[at].carried.clone();
        for (variable, _) in arrivals.iter().flat_map(|arrival| &arrival.2) {
            variables.extend((!variables.contains(variable)).then_some(*variable));
        }
        self.state.clear();
        for (index, variable) in variables.into_iter().enumerate() {
            let first = lookup(&arrivals[0].2, variable);
            let is_same = index >= self.nodes[at].carried.len()
                && arrivals.iter().all(|arrival| lookup(&arrival.2, variable) == first);
            let value = first.filter(|_| is_same).unwrap_or_else(|| {
                let values: Vec<Operand> =
                    arrivals.iter().map(|arrival| self.value_at_end(arrival.0, lookup(&arrival.2, variable))).collect();
                let result = self.func.mask();
                for (index, &word) in result.iter().enumerate() {
                    let phi = values.iter().fold(self.inst(Phi).def(&[word]), |phi, value| phi.arg(&[value[index]]));
                    self.push(phi);
                }
                result
            });
            self.state.push((variable, value));
        }
    }

    /// Closes a loop, and gives the phis of its variables their second operands.
    pub(super) fn go_back(&mut self, from: BlockId, slot: usize, header: BlockId) {
        let (start, width) = (self.nodes[header].start, self.func.target.mask_words());
        self.func.blocks[from].succs[slot] = start;
        self.func.blocks[start].preds.push(from);
        for (index, variable) in self.nodes[header].carried.clone().into_iter().enumerate() {
            let value = self.value_at_end(from, lookup(&self.state, variable));
            for (phi, word) in self.func.blocks[start].insts[index * width..].iter_mut().zip(value.iter()) {
                phi.push_arg(&[*word], Marks::empty());
            }
        }
    }

    /// A variable's value as the operand of a phi.
    fn value_at_end(&mut self, block: BlockId, value: Option<Operand>) -> Operand {
        value.unwrap_or_else(|| {
            let (empty, target) = (self.func.mask(), self.func.target);
            let inst = self.inst(target.mask_op(MaskOp::Move)).def(&empty).arg(&target.mask(false));
            let insts = &mut self.func.blocks[block].insts;
            insts.insert(insts.len() - 1, inst);
            empty
        })
    }

    pub(super) fn gathers(&self, block: BlockId) -> bool {
        self.old[block].flow.entry == Entry::Gather || !self.nodes[block].mask_phis.is_empty()
    }

    /// Notes that these lanes go along an edge.
    pub(super) fn gather(&mut self, from: BlockId, to: BlockId, lanes: Operand) {
        if self.old[to].flow.entry == Entry::Gather {
            self.add_lanes(Variable::Waiting(to), lanes);
        }
        let (edge, width) = (self.old[to].edge_from(from), self.func.target.mask_words());
        for index in 0..self.nodes[to].mask_phis.len() {
            let phi = &self.nodes[to].mask_phis[index];
            let (variable, value) =
                (Variable::Phi(phi.defs()[0].value), Operand::of(&phi.args()[edge * width..][..width]));
            match value.as_constant() {
                Some(0) => {}
                Some(_) => self.add_lanes(variable, lanes),
                None => {
                    let lanes = self.compute(MaskOp::And, &[lanes, value]);
                    self.add_lanes(variable, lanes);
                }
            }
        }
    }

    fn add_lanes(&mut self, variable: Variable, lanes: Operand) {
        let slot = self.slots.get(&variable).copied();
        let value = match slot.map(|slot| self.reload(slot)).or_else(|| self.take(variable)) {
            Some(earlier) => self.compute(MaskOp::Or, &[earlier, lanes]),
            None if lanes[0].is_temp() => lanes,
            None => self.compute(MaskOp::Move, &[lanes]),
        };
        match slot {
            Some(first) => value.iter().zip(first..).for_each(|(&word, slot)| self.spill(word, slot)),
            None => self.state.push((variable, value)),
        }
    }

    /// Gives a variable's lanes, and leaves it empty.
    pub(super) fn take(&mut self, variable: Variable) -> Option<Operand> {
        if let Some(&first) = self.slots.get(&variable) {
            let value = self.reload(first);
            self.clear_slots(first..first + value.len() as u32);
            return Some(value);
        }
        let index = self.state.iter().position(|entry| entry.0 == variable)?;
        Some(self.state.remove(index).1)
    }

    fn reload(&mut self, first: u32) -> Operand {
        let value = self.func.mask();
        for (&word, slot) in value.iter().zip(first..) {
            self.push(self.inst(Reload).def(&[word]).with(Detail::Number(slot)));
        }
        value
    }

    fn spill(&mut self, word: Word, slot: u32) {
        self.push(self.inst(Spill).arg(&[word]).with(Detail::Number(slot)));
    }

    pub(super) fn clear_slots(&mut self, slots: Range<u32>) {
        if !slots.is_empty() {
            let zero = self.func.temp(Bank::Scalar);
            self.push(self.inst(SMovB32).def(&[zero]).arg(&imm(0)));
            slots.for_each(|slot| self.spill(zero, slot));
        }
    }
}

fn lookup(state: &State, variable: Variable) -> Option<Operand> {
    state.iter().find(|entry| entry.0 == variable).map(|entry| entry.1)
}
