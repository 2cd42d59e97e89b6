//! The shape of flow that masks and register allocation rely on.

use ir::analysis::{Cfg, Dominators, Loops};
use ir::{Block, Builder, EntitySet, Function, Module, Op, Result, SecondaryMap, Type};

pub(super) fn unify_all_exits(module: &mut Module, settings: &passes::Settings) -> Result {
    let mut has_changed = false;
    module.functions.values_mut().filter(|func| func.has_body()).for_each(|func| has_changed |= unify_exits(func));
    if has_changed { (passes::CANONICALIZE_LOOPS.run)(module, settings) } else { Ok(()) }
}

/// Leaves one block that returns, which every block can reach. A loop with no way out gets one that is never taken.
/// Returns whether it added such a way.
fn unify_exits(func: &mut Function) -> bool {
    let cfg = Cfg::new(func);
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    let ends: Vec<Block> = cfg.order().iter().copied().filter(|&block| cfg.successors(block).is_empty()).collect();
    let endless: Vec<_> = loops.inner_first().filter(|&id| loops.exits(id, &cfg).next().is_none()).collect();
    if endless.is_empty() && matches!(ends[..], [end] if func.op(func.terminator(end)) == Op::Return) {
        return false;
    }
    let (exit, mut results, mut span) = (func.add_block(Some("exit".into())), Vec::new(), func.span);
    let undef = (func.result != Type::Void).then(|| func.undef(func.result));
    for block in ends {
        let terminator = func.terminator(block);
        span = func.blame(terminator);
        results.extend(func.args(terminator).first().copied().or(undef).map(|result| (block, result)));
        func.set_jump(block, exit);
    }
    for &id in &endless {
        let (latch, always) = (loops[id].latches[0], func.bool(true));
        let (terminator, next) = (func.terminator(latch), func.successors(latch).to_vec());
        let source = if next.len() == 1 { latch } else { func.split_predecessors(loops[id].header, &[latch]) };
        let terminator = if source == latch { terminator } else { func.terminator(source) };
        func.set_op(terminator, Op::Branch);
        func.set_args(terminator, &[always]);
        func.set_targets(terminator, &[loops[id].header, exit]);
        results.extend(undef.map(|undef| (source, undef)));
    }
    let mut builder = Builder::new(func, exit, span);
    let result = undef.map(|undef| builder.phi(builder.ty(undef), &results));
    builder.ret(result);
    !endless.is_empty()
}

/// Leaves each block with at most one successor that has several predecessors, and makes latches of blocks
/// that belong to their own loop.
pub(super) fn separate_joins(func: &mut Function) -> Result {
    let cfg = Cfg::new(func);
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    let (mut splits, mut joins) = (SecondaryMap::new(), EntitySet::new());
    for &block in cfg.order() {
        let is_join = |next: Block| cfg.predecessors(next).len() > 1;
        let goes_back = |next: Block| cfg.rank(next) <= cfg.rank(block);
        match *cfg.successors(block) {
            [only] => func.set_jump(block, only),
            [first, second] => {
                let is_outer_header =
                    |&next: &Block| goes_back(next) && loops.headed_by(next) != loops.innermost(block);
                let split =
                    [first, second].into_iter().find(is_outer_header).or_else(|| {
                        let (early, late) =
                            if cfg.rank(first) < cfg.rank(second) { (first, second) } else { (second, first) };
                        (is_join(first) && is_join(second))
                            .then_some(if goes_back(early) || !func.phis(late).is_empty() { late } else { early })
                    });
                if let Some(next) = split {
                    let (middle, span) = (func.add_block(None), func.span_of(func.terminator(block)));
                    Builder::new(func, middle, span).jump(next);
                    func.retarget(block, next, middle);
                    let leaves_loop = loops.innermost(block).is_some_and(|id| !loops.contains(id, next));
                    splits[block] = Some(Split { join: next, middle, leaves_loop });
                    joins.insert(next);
                }
            }
            _ => {}
        }
    }
    cfg.order().iter().filter(|&&join| joins.contains(join)).for_each(|&join| update_phis(func, join, &splits));
    Ok(())
}

/// A block that was put on an edge.
#[derive(Clone, Copy)]
struct Split {
    join: Block,
    middle: Block,
    leaves_loop: bool,
}

/// Tells a join's phis of all its new predecessors at once. Values must still leave a loop through phis.
fn update_phis(func: &mut Function, join: Block, splits: &SecondaryMap<Block, Option<Split>>) {
    for phi in func.phis(join).to_vec() {
        for index in 0..func.args(phi).len() {
            let (from, value) = (func.targets(phi)[index], func.arg(phi, index));
            let Some(split) = splits[from].filter(|split| split.join == join) else { continue };
            func.targets_mut(phi)[index] = split.middle;
            if split.leaves_loop && func.op(value).is_instruction() {
                let closed = func.add_phi(split.middle, func.ty(value));
                func.add_incoming(closed, from, value);
                func.args_mut(phi)[index] = closed;
            }
        }
    }
}
