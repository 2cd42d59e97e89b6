//! Removes a load at a join when the value is at hand on the ways in, or on all but one.
//!
//! The main case is `sum[i] += ...` in a loop: the load moves before the loop, and a phi carries the sum.

use ir::analysis::{Cfg, Dominators};
use ir::{Block, Effects, Function, Module, Op, Value};

use crate::util::Location;

/// How many instructions are searched on each way in.
const SEARCH_BUDGET: usize = 200;

pub(crate) fn forward_loads(func: &mut Function, module: &Module) {
    if func.is_single_block() {
        return;
    }
    let (cfg, _) = crate::loops::canonicalize(func);
    let dominators = Dominators::new(&cfg);
    let homes = func.defining_blocks();
    for &block in cfg.order().iter().filter(|&&block| (2..=4).contains(&cfg.predecessors(block).len())) {
        let insts: Vec<Value> = func.insts(block).iter().copied().take(SEARCH_BUDGET).collect();
        for (position, &load) in insts.iter().enumerate() {
            let (Op::Load(access), Some(pointer)) = (func.op(load), func.accessed_pointer(load)) else { continue };
            let is_above = |home: Block| home != block && dominators.dominates(home, block);
            if !access.is_plain() || !homes[pointer].expand().is_none_or(is_above) {
                continue;
            }
            let Some(location) = Location::of(func, module, load) else { continue };
            if insts[..position].iter().any(|&inst| location.is_changed_by(inst, func, module)) {
                continue;
            }
            let at_hand = |&from: &Block| (from, value_at_end(func, module, &cfg, from, load, &location));
            let incoming: Vec<(Block, Option<Value>)> = cfg.predecessors(block).iter().map(at_hand).collect();
            let mut missing = incoming.iter().filter(|(_, value)| value.is_none());
            // The one new load must be off any back edge, and run only when the old one would have.
            let can_load =
                |&(from, _): &(Block, _)| cfg.successors(from).len() == 1 && cfg.rank(from) < cfg.rank(block);
            if missing.next().is_none_or(can_load) && missing.next().is_none() {
                replace_by_phi(func, block, load, &incoming);
            }
        }
    }
    func.commit();
}

fn value_at_end(
    func: &Function,
    module: &Module,
    cfg: &Cfg,
    block: Block,
    load: Value,
    location: &Location,
) -> Option<Value> {
    let only_predecessor = |&block: &Block| if let &[from] = cfg.predecessors(block) { Some(from) } else { None };
    let earlier = std::iter::successors(Some(block), only_predecessor).flat_map(|block| func.insts(block).iter().rev());
    for &inst in earlier.take(SEARCH_BUDGET).filter(|&&inst| func.effects(inst, module) != Effects::None) {
        let is_same =
            || func.accessed_type(inst) == func.ty(load) && func.accessed_pointer(inst) == func.accessed_pointer(load);
        match func.op(inst) {
            Op::Load(access) if access.is_plain() && is_same() => return Some(inst),
            Op::Store(access) if access.is_plain() && is_same() => return Some(func.arg(inst, 0)),
            _ if location.is_changed_by(inst, func, module) => return None,
            _ => {}
        }
    }
    None
}

fn replace_by_phi(func: &mut Function, block: Block, load: Value, incoming: &[(Block, Option<Value>)]) {
    let phi = func.add_phi(block, func.ty(load));
    for &(from, value) in incoming {
        let reload = |builder: &mut ir::Builder<'_>| crate::util::clone_inst(builder, load, &mut Default::default());
        let value = value.unwrap_or_else(|| func.before_terminator(from, reload));
        func.add_incoming(phi, from, value);
    }
    func.set_span(phi, func.span_of(load));
    func.replace(load, phi);
}
