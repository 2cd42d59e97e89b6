//! Loop-invariant code motion: what is the same in every iteration is computed before the loop.

use ir::analysis::{Dominators, Loop};
use ir::{Block, Effects, Function, Module, Op, Value};

use super::canonicalize;
use crate::util::{Location, can_speculate, is_pure};

/// In a loop with more writes than this, only loads of read-only memory move.
const MAX_WRITES: usize = 128;

pub(crate) fn hoist_invariants(func: &mut Function, module: &Module) {
    if func.is_single_block() {
        return;
    }
    let (cfg, loops) = canonicalize(func);
    if loops.is_empty() {
        return;
    }
    let dominators = Dominators::new(&cfg);
    let mut homes = func.defining_blocks();
    let mut writes: ir::SecondaryMap<Loop, Vec<Value>> = ir::SecondaryMap::new();
    for id in loops.inner_first() {
        let Some(preheader) = loops.preheader(id, &cfg) else { continue };
        let own_blocks: Vec<Block> =
            loops.blocks(id).iter().copied().filter(|&block| loops.innermost(block) == Some(id)).collect();
        let is_write = |&inst: &Value| !func.op(inst).is_terminator() && func.effects(inst, module) == Effects::Writes;
        let mut loop_writes = std::mem::take(&mut writes[id]);
        loop_writes.extend(own_blocks.iter().flat_map(|&block| func.insts(block)).copied().filter(is_write));
        loop_writes.truncate(MAX_WRITES + 1);
        // Whatever dominates this block runs in the first iteration for sure.
        let ways_on = loops.exits(id, &cfg).map(|(from, _)| from).chain(loops[id].latches.iter().copied());
        let certain = ways_on.reduce(|left, right| dominators.common(left, right)).unwrap_or(loops[id].header);

        let mut hoisted = Vec::new();
        for block in own_blocks {
            let is_certain = dominators.dominates(block, certain);
            let mut insts = std::mem::take(&mut func.blocks[block].insts);
            insts.retain(|&inst| {
                let is_outside = |&arg: &Value| homes[arg].expand().is_none_or(|home| !loops.contains(id, home));
                let moves =
                    func.args(inst).iter().all(is_outside) && can_hoist(func, module, inst, is_certain, &loop_writes);
                if moves {
                    homes[inst] = preheader.into();
                    hoisted.push(inst);
                }
                !moves
            });
            func.blocks[block].insts = insts;
        }
        func.before_terminator(preheader, |builder| hoisted.into_iter().for_each(|inst| builder.place(inst)));
        if let Some(parent) = loops[id].parent {
            writes[parent].append(&mut loop_writes);
        }
    }
}

fn can_hoist(func: &Function, module: &Module, inst: Value, is_certain: bool, writes: &[Value]) -> bool {
    match func.op(inst) {
        Op::Load(access) if access.is_plain() && is_certain => {
            Location::of(func, module, inst).is_some_and(|location| {
                let is_unwritten = || {
                    writes.len() <= MAX_WRITES
                        && !writes.iter().any(|&write| location.is_changed_by(write, func, module))
                };
                location.is_read_only(func, module) || is_unwritten()
            })
        }
        _ => can_speculate(func, inst) || (is_certain && is_pure(func, inst)),
    }
}
