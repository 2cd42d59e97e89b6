//! Simplifies the flow graph: decided branches become jumps, chains of blocks merge, and empty blocks go.
//!
//! An empty block stays where removing it would give a loop more entries or back edges, since the number of
//! work-items that run together depends on where paths join.

use ir::analysis::Cfg;
use ir::{BinaryOp, Block, EntitySet, Function, Op};

pub(crate) fn simplify_cfg(func: &mut Function) {
    if func.layout.len() == 1 {
        return;
    }
    loop {
        let folded = (0..func.layout.len()).filter(|&position| fold_terminator(func, func.layout[position])).count();
        func.remove_unreachable_blocks();
        func.remove_trivial_phis();
        merge_chains(func);
        if !bypass_empty_blocks(func) && folded == 0 {
            return func.sort_blocks();
        }
    }
}

fn fold_terminator(func: &mut Function, block: Block) -> bool {
    let terminator = func.terminator(block);
    let (Op::Branch | Op::Switch) = func.op(terminator) else { return false };
    let (tested, targets) = (func.arg(terminator, 0), func.targets(terminator));
    let is_dead_end = |&target: &Block| func.op(func.insts(target)[0]) == Op::Unreachable;
    let live = targets.iter().find(|target| !is_dead_end(target)).unwrap_or(&targets[0]);
    let taken = match (func.op(terminator), func.op(tested)) {
        _ if targets.iter().all(|target| target == live || is_dead_end(target)) => *live,
        (Op::Branch, Op::Const(bit)) => targets[usize::from(bit == 0)],
        (Op::Switch, Op::Const(_)) => {
            targets[func.args(terminator)[1..].iter().position(|&case| case == tested).map_or(0, |case| case + 1)]
        }
        (Op::Branch, Op::Binary(BinaryOp::Xor)) if func.as_bits(func.arg(tested, 1)) == Some(1) => {
            func.args_mut(terminator)[0] = func.arg(tested, 0);
            func.targets_mut(terminator).reverse();
            return false;
        }
        _ => return false,
    };
    let dropped: Vec<Block> = targets.iter().copied().filter(|&target| target != taken).collect();
    dropped.into_iter().for_each(|target| func.forget_predecessor(target, block));
    func.set_jump(block, taken);
    true
}

/// Needs the trivial phis gone.
fn merge_chains(func: &mut Function) {
    let cfg = Cfg::new(func);
    let mut merged = EntitySet::new();
    for &block in cfg.order() {
        let mut last = block;
        while !merged.contains(block)
            && func.op(func.terminator(block)) == Op::Jump
            && let next = func.successors(block)[0]
            && cfg.predecessors(next).len() == 1
        {
            let insts = std::mem::take(&mut func.blocks[next].insts);
            func.blocks[block].insts.pop();
            func.blocks[block].insts.extend(insts);
            merged.insert(next);
            last = next;
        }
        if last != block {
            func.inherit_successors(last, block);
        }
    }
    func.layout.retain(|&block| !merged.contains(block));
}

fn bypass_empty_blocks(func: &mut Function) -> bool {
    let cfg = Cfg::new(func);
    let is_header =
        |block: Block| cfg.predecessors(block).last().is_some_and(|&from| cfg.rank(from) >= cfg.rank(block));
    // Blocks whose predecessors are no longer as the graph says.
    let mut stale = EntitySet::new();
    let mut use_counts = None;
    for &block in cfg.order()[1..].iter().rev() {
        let (phis, predecessors) = (func.phis(block), cfg.predecessors(block));
        let &[next] = func.successors(block) else { continue };
        let is_empty = func.insts(block).len() == phis.len() + 1 && func.op(func.terminator(block)) == Op::Jump;
        if !is_empty || stale.contains(block) || is_header(block) || (is_header(next) && predecessors.len() > 1) {
            continue;
        }
        let feeds_next =
            |phi| func.phis(next).iter().filter(|&&user| func.incoming_from(user, block) == phi).count() as u32;
        let are_phis_local =
            phis.iter().all(|&phi| use_counts.get_or_insert_with(|| func.use_counts())[phi] == feeds_next(phi));
        let agrees = |&from: &Block| {
            let same_value = |&phi| func.incoming_from(phi, from) == value_through(func, phi, block, from);
            func.phis(next).is_empty()
                || !func.successors(from).contains(&next)
                || func.phis(next).iter().all(same_value)
        };
        if are_phis_local && predecessors.iter().all(agrees) {
            bypass(func, block, predecessors, next);
            stale.insert(next);
        }
    }
    !stale.is_empty()
}

/// What a phi receives on the way from `from` through the empty `block`.
fn value_through(func: &Function, phi: ir::Value, block: Block, from: Block) -> ir::Value {
    let value = func.incoming_from(phi, block);
    if func.phis(block).contains(&value) { func.incoming_from(value, from) } else { value }
}

fn bypass(func: &mut Function, block: Block, predecessors: &[Block], next: Block) {
    for &from in predecessors {
        if !func.phis(next).is_empty() && !func.successors(from).contains(&next) {
            for index in 0..func.phis(next).len() {
                let phi = func.insts(next)[index];
                func.add_incoming(phi, from, value_through(func, phi, block, from));
            }
        }
        func.retarget(from, block, next);
    }
}
