//! Simplifies the flow graph: decided branches become jumps, chains of blocks merge, and empty blocks go.
//!
//! An empty block stays where removing it would give a loop more entries or back edges, since the number of
//! work-items that run together depends on where paths join.

use ir::analysis::Cfg;
use ir::{BinaryOp, Block, EntitySet, Function, Op, SecondaryMap, Value};

use crate::util::PhiIndex;

pub(crate) fn simplify_cfg(func: &mut Function) {
    if func.is_single_block() {
        return;
    }
    loop {
        let folded = (0..func.layout.len()).filter(|&position| fold_terminator(func, func.layout[position])).count();
        let mut cfg = func.pruned_cfg();
        func.remove_trivial_phis();
        if merge_chains(func, &cfg) {
            cfg = Cfg::new(func);
        }
        if !bypass_empty_blocks(func, &cfg) && folded == 0 {
            return func.sort_blocks_by(&cfg);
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
fn merge_chains(func: &mut Function, cfg: &Cfg) -> bool {
    let mut merged_into: SecondaryMap<Block, Option<Block>> = SecondaryMap::new();
    for &block in cfg.order() {
        while merged_into[block].is_none()
            && func.op(func.terminator(block)) == Op::Jump
            && let next = func.successors(block)[0]
            && cfg.predecessors(next).len() == 1
        {
            let insts = std::mem::take(&mut func.blocks[next].insts);
            func.blocks[block].insts.pop();
            func.blocks[block].insts.extend(insts);
            merged_into[next] = Some(block);
        }
    }
    if merged_into.is_empty() {
        return false;
    }
    let kept = |block: Block| merged_into.get(block).copied().flatten().unwrap_or(block);
    func.layout.retain(|&block| kept(block) == block);
    for phi in func.layout.iter().flat_map(|&block| func.phis(block)).copied().collect::<Vec<_>>() {
        func.targets_mut(phi).iter_mut().for_each(|from| *from = kept(*from));
    }
    true
}

fn bypass_empty_blocks(func: &mut Function, cfg: &Cfg) -> bool {
    let is_header =
        |block: Block| cfg.predecessors(block).last().is_some_and(|&from| cfg.rank(from) >= cfg.rank(block));
    // Blocks whose predecessors are no longer as the graph says.
    let mut stale = EntitySet::new();
    let (mut use_counts, mut index) = (None, PhiIndex::default());
    for &block in cfg.order()[1..].iter().rev() {
        let (phis, predecessors) = (func.phis(block), cfg.predecessors(block));
        let &[next] = func.successors(block) else { continue };
        let is_empty = func.insts(block).len() == phis.len() + 1 && func.op(func.terminator(block)) == Op::Jump;
        if !is_empty || stale.contains(block) || is_header(block) || (is_header(next) && predecessors.len() > 1) {
            continue;
        }
        let are_phis_local = phis.iter().all(|&phi| {
            let feeds = func.phis(next).iter().filter(|&&user| index.incoming_from(func, user, block) == phi);
            feeds.count() as u32 == use_counts.get_or_insert_with(|| func.use_counts())[phi]
        });
        let agrees = |&from: &Block| {
            let same_value =
                |&phi| index.incoming_from(func, phi, from) == value_through(func, &mut index, phi, block, from);
            func.phis(next).is_empty()
                || !func.successors(from).contains(&next)
                || func.phis(next).iter().all(same_value)
        };
        if are_phis_local && predecessors.iter().all(agrees) {
            predecessors.iter().for_each(|&from| bypass(func, &mut index, from, block, next));
            stale.insert(next);
        }
    }
    !stale.is_empty()
}

/// What a phi receives on the way from `from` through the empty `block`.
fn value_through(func: &Function, index: &mut PhiIndex, phi: Value, block: Block, from: Block) -> Value {
    let value = index.incoming_from(func, phi, block);
    if func.phis(block).contains(&value) { index.incoming_from(func, value, from) } else { value }
}

fn bypass(func: &mut Function, index: &mut PhiIndex, from: Block, block: Block, next: Block) {
    if !func.phis(next).is_empty() && !func.successors(from).contains(&next) {
        for position in 0..func.phis(next).len() {
            let phi = func.insts(next)[position];
            func.add_incoming(phi, from, value_through(func, index, phi, block, from));
        }
    }
    func.retarget(from, block, next);
}
