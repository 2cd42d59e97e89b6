//! The shapes that loop passes and back ends rely on.

use ir::analysis::{Cfg, Dominators, Loop, Loops};
use ir::{Block, EntitySet, Function, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::util::Copies;

/// Gives each loop a preheader, one latch, and exit blocks that only it leads to.
pub(crate) fn canonicalize(func: &mut Function) -> (Cfg, Loops) {
    func.remove_unreachable_blocks();
    let mut changed = false;
    loop {
        let cfg = Cfg::new(func);
        let loops = Loops::new(&cfg, &Dominators::new(&cfg));
        // Blocks whose predecessors are no longer as the graph says.
        let mut stale = EntitySet::new();
        let mut split = |target: Block, predecessors: Vec<Block>| {
            if stale.insert(target) {
                func.split_predecessors(target, &predecessors);
            }
        };
        for id in loops.inner_first() {
            let side_of = |block, inside| {
                cfg.predecessors(block).iter().copied().filter(|&from| loops.contains(id, from) == inside).collect()
            };
            let header = loops[id].header;
            if loops.preheader(id, &cfg).is_none() {
                split(header, side_of(header, false));
            } else if loops[id].latches.len() > 1 {
                split(header, side_of(header, true));
            }
            let mut seen = FxHashSet::default();
            for (_, exit) in loops.exits(id, &cfg).filter(|&(_, exit)| seen.insert(exit)) {
                if cfg.predecessors(exit).iter().any(|&from| !loops.contains(id, from)) {
                    split(exit, side_of(exit, true));
                }
            }
        }
        if stale.is_empty() {
            if changed {
                func.layout = loops.nested_order().to_vec();
            }
            return (cfg, loops);
        }
        changed = true;
    }
}

/// Each value that is used outside its innermost loop, with its block and that loop.
pub(super) fn escaping_values(
    func: &Function,
    loops: &Loops,
    is_exempt: impl Fn(Value) -> bool,
) -> Vec<(Value, Block, Loop)> {
    let homes = func.defining_blocks();
    let (mut found, mut seen) = (Vec::new(), EntitySet::new());
    for &block in &func.layout {
        for &inst in func.insts(block).iter().filter(|&&inst| !is_exempt(inst)) {
            for (slot, &value) in func.args(inst).iter().enumerate() {
                let Some((home, id)) = homes[value].expand().and_then(|home| Some((home, loops.innermost(home)?)))
                else {
                    continue;
                };
                let place = if func.op(inst) == Op::Phi { func.targets(inst)[slot] } else { block };
                if !loops.contains(id, place) && seen.insert(value) {
                    found.push((value, home, id));
                }
            }
        }
    }
    found
}

/// Canonicalizes, and passes each value that is used after its loop through a phi in the exit block.
pub(crate) fn form_lcssa(func: &mut Function) {
    let (cfg, loops) = canonicalize(func);
    if loops.is_empty() {
        return;
    }
    let dominators = Dominators::new(&cfg);
    func.remove_trivial_phis();
    // Until the end each is a `freeze`, which the SSA builder does not take for a trivial phi.
    let mut exit_copies: FxHashMap<Value, Block> = FxHashMap::default();
    loop {
        let escaping = escaping_values(func, &loops, |inst| exit_copies.contains_key(&inst));
        if escaping.is_empty() {
            break;
        }
        let mut copies = Copies::default();
        for (value, home, id) in escaping {
            let mut seen = FxHashSet::default();
            for (_, exit) in
                loops.exits(id, &cfg).filter(|&(_, exit)| dominators.dominates(home, exit) && seen.insert(exit))
            {
                let (copy, position) = (func.create(Op::Freeze, func.ty(value), &[value]), func.phis(exit).len());
                func.set_span(copy, func.span_of(value));
                func.blocks[exit].insts.insert(position, copy);
                copies.add(func, (value, home), (copy, exit));
                exit_copies.insert(copy, exit);
            }
        }
        copies.repair(func, |inst| exit_copies.contains_key(&inst));
    }
    for (copy, exit) in func.all_insts().filter_map(|inst| Some((inst, *exit_copies.get(&inst)?))).collect::<Vec<_>>() {
        func.set_op(copy, Op::Phi);
        func.set_args(copy, &vec![func.arg(copy, 0); cfg.predecessors(exit).len()]);
        func.set_targets(copy, cfg.predecessors(exit));
    }
}
