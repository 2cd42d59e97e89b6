//! Loop-closed SSA form: a value that is used after its loop gets there through a phi in the exit block.

use ir::analysis::{Dominators, Loop, Loops};
use ir::{Block, Function, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::canonicalize;
use crate::util::Copies;

/// Canonicalizes the loops too.
pub(crate) fn form_lcssa(func: &mut Function) {
    let (cfg, loops) = canonicalize(func);
    if loops.is_empty() {
        return;
    }
    let dominators = Dominators::new(&cfg);
    func.remove_trivial_phis();
    // Until the end each is a `freeze`, which the SSA builder does not take for a trivial phi.
    let (mut closers, mut closed, mut copies) = (Vec::new(), FxHashSet::default(), Copies::default());
    for (value, home, id) in escaping_values(func, &loops) {
        for (_, exit) in loops.exits(id, &cfg) {
            if dominators.dominates(home, exit) && closed.insert((value, exit)) {
                let arriving = copies.reaching(func, (value, home), exit);
                let (closer, position) = (func.create(Op::Freeze, func.ty(value), &[arriving]), func.phis(exit).len());
                func.set_span(closer, func.span_of(value));
                func.blocks[exit].insts.insert(position, closer);
                copies.add(func, (value, home), (closer, exit));
                closers.push((closer, exit));
            }
        }
    }
    if closers.is_empty() {
        return;
    }
    copies.repair(func);
    let homes = func.defining_blocks();
    for (closer, exit) in closers {
        let arriving = func.arg(closer, 0);
        if homes[arriving].expand() == Some(exit) {
            // The exits of an inner loop meet here, so there is a phi already.
            func.replace(closer, arriving);
        }
        func.set_op(closer, Op::Phi);
        func.set_args(closer, &vec![arriving; cfg.predecessors(exit).len()]);
        func.set_targets(closer, cfg.predecessors(exit));
    }
    func.commit();
    debug_assert!(escaping_values(func, &loops).is_empty(), "a value leaves its loop without a phi");
}

/// Each value and its block, once for every loop around it that one of its uses is outside of.
pub(super) fn escaping_values(func: &Function, loops: &Loops) -> Vec<(Value, Block, Loop)> {
    let homes = func.defining_blocks();
    // For the values found so far, the innermost loop that they have not left.
    let mut confined: FxHashMap<Value, Option<Loop>> = FxHashMap::default();
    let mut found = Vec::new();
    for &block in &func.layout {
        for &inst in func.insts(block) {
            for (slot, &value) in func.args(inst).iter().enumerate() {
                let Some(home) = homes[value].expand() else { continue };
                let is_left = |id: &Loop| !loops.contains(*id, func.place_of_use(inst, slot, block));
                let Some(innermost) = loops.innermost(home).filter(is_left) else { continue };
                let around = confined.entry(value).or_insert(Some(innermost));
                while let Some(id) = around.filter(is_left) {
                    found.push((value, home, id));
                    *around = loops[id].parent;
                }
            }
        }
    }
    found
}
