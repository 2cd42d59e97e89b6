//! Moves each computation down to the branch that uses it, so that other paths neither run it nor hold its
//! result. It never moves into or out of a loop.

use ir::analysis::{Dominators, Loops};
use ir::{Block, Function, Module, SecondaryMap, Value};

use crate::util::is_pure;

pub(crate) fn sink(func: &mut Function, _: &Module) {
    if func.is_single_block() {
        return;
    }
    let cfg = func.pruned_cfg();
    let dominators = Dominators::new(&cfg);
    let loops = Loops::new(&cfg, &dominators);
    // For each value, the lowest block that dominates the uses seen so far.
    let mut needed_in: SecondaryMap<Value, Option<Block>> = SecondaryMap::new();
    let note = |needed: &mut Option<Block>, block: Block| {
        *needed = Some(needed.map_or(block, |other| dominators.common(other, block)))
    };
    for &phi in cfg.order().iter().flat_map(|&block| func.phis(block)) {
        func.incoming(phi).for_each(|(from, value)| note(&mut needed_in[value], from));
    }
    let mut arrivals: SecondaryMap<Block, Vec<Value>> = SecondaryMap::new();
    for &block in cfg.order().iter().rev() {
        let mut insts = std::mem::take(&mut func.blocks[block].insts);
        insts.reverse();
        insts.retain(|&inst| {
            let above_uses = std::iter::successors(needed_in[inst].filter(|_| is_pure(func, inst)), |&below| {
                dominators.parent(below)
            });
            let in_same_loop = above_uses
                .take_while(|&lower| lower != block)
                .take(64)
                .filter(|&lower| loops.innermost(lower) == loops.innermost(block));
            // Going to a join gains nothing, and may stretch the operands' lives.
            let target = in_same_loop.into_iter().find(|&lower| cfg.predecessors(lower).len() == 1).unwrap_or(block);
            if !func.is_phi(inst) {
                func.args(inst)
                    .iter()
                    .filter(|&&arg| func.op(arg).is_instruction())
                    .for_each(|&arg| note(&mut needed_in[arg], target));
            }
            if target != block {
                arrivals[target].push(inst);
            }
            target == block
        });
        insts.reverse();
        func.blocks[block].insts = insts;
    }
    for (block, insts) in arrivals.iter().filter(|(_, insts)| !insts.is_empty()) {
        let position = func.phis(block).len();
        func.blocks[block].insts.splice(position..position, insts.iter().rev().copied());
    }
}
