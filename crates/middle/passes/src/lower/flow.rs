//! Repairs to the shape of the flow graph.

use ir::analysis::{Cfg, Dominators};
use ir::{Block, Builder, Function, IntPredicate, SecondaryMap, Span, Type};

use crate::util::cycles;

/// Puts a block on each edge from a branch to a join, so that the copies for a phi have a place to go.
pub(crate) fn split_critical_edges(func: &mut Function) {
    let (cfg, count) = (func.pruned_cfg(), func.layout.len());
    let mut middles: SecondaryMap<Block, Option<Block>> = SecondaryMap::new();
    for &join in cfg.order().iter().filter(|&&block| cfg.predecessors(block).len() > 1) {
        for &from in cfg.predecessors(join) {
            middles[from] = (cfg.successors(from).len() > 1).then(|| {
                let (middle, span) = (func.add_block(None), func.span_of(func.terminator(from)));
                Builder::new(func, middle, span).jump(join);
                func.retarget(from, join, middle);
                middle
            });
        }
        for phi in func.phis(join).to_vec() {
            func.targets_mut(phi).iter_mut().for_each(|from| *from = middles[*from].unwrap_or(*from));
        }
    }
    if func.layout.len() > count {
        func.sort_blocks();
    }
}

/// Makes every cycle a natural loop. One with several entries gets a header that all ways in and round
/// go through, and that dispatches on a number. No code is copied.
pub(crate) fn fix_irreducible(func: &mut Function) {
    if func.is_single_block() {
        return;
    }
    let mut cfg = func.pruned_cfg();
    let dominators = Dominators::new(&cfg);
    let is_natural = |block: Block, from: Block| cfg.rank(from) < cfg.rank(block) || dominators.dominates(block, from);
    if cfg.order().iter().all(|&block| cfg.predecessors(block).iter().all(|&from| is_natural(block, from))) {
        return;
    }
    // Each round takes one level of nesting. Its cycles are disjoint, so one view of the graph serves them all.
    let mut regions = vec![cfg.order().to_vec()];
    while !regions.is_empty() {
        regions = regions.iter().flat_map(|region| cycles(region, &|block| cfg.successors(block))).collect();
        let mut cycle_of: SecondaryMap<Block, Option<usize>> = SecondaryMap::new();
        for (index, cycle) in regions.iter().enumerate() {
            cycle.iter().for_each(|&block| cycle_of[block] = Some(index));
        }
        let block_count = func.layout.len();
        for (index, cycle) in regions.iter_mut().enumerate() {
            let is_inside = |block: Block| cycle_of[block] == Some(index);
            let is_entry = |&block: &Block| cfg.predecessors(block).iter().any(|&from| !is_inside(from));
            let entries: Vec<Block> = cycle.iter().copied().filter(is_entry).collect();
            match entries[..] {
                [header] => cycle.retain(|&block| block != header),
                _ => add_dispatcher(func, &cfg, &entries, &is_inside),
            }
        }
        if func.layout.len() > block_count {
            func.commit();
            cfg = Cfg::new(func);
        }
    }
    func.sort_blocks();
}

fn add_dispatcher(func: &mut Function, cfg: &Cfg, entries: &[Block], is_inside: &dyn Fn(Block) -> bool) {
    let header = func.add_block(Some("dispatch".into()));
    // The ways in and the ways round need gates of their own: a shared one would be an entry again.
    let mut gates: Vec<(Block, usize)> = Vec::new();
    for (number, &entry) in entries.iter().enumerate() {
        let sides: (Vec<Block>, Vec<Block>) = cfg.predecessors(entry).iter().partition(|&&from| is_inside(from));
        gates.extend([sides.0, sides.1].map(|side| (func.split_predecessors(entry, &side), number)));
    }
    let mut builder = Builder::new(func, header, Span::NONE);
    let numbers: Vec<_> = gates.iter().map(|&(gate, number)| (gate, builder.i32(number as i32))).collect();
    let wanted = builder.phi(Type::I32, &numbers);
    for (number, &entry) in entries.iter().enumerate() {
        for phi in builder.phis(entry).to_vec() {
            let ty = builder.ty(phi);
            let through = |&(gate, leads_to): &(Block, usize)| {
                (gate, if leads_to == number { builder.incoming_from(phi, gate) } else { builder.undef(ty) })
            };
            let incoming: Vec<_> = gates.iter().map(through).collect();
            let moved = builder.phi(ty, &incoming);
            builder.replace(phi, moved);
        }
    }
    gates.iter().for_each(|&(gate, _)| builder.set_jump(gate, header));
    for (number, pair) in (0..).zip(entries.windows(2)) {
        let next = if number as usize + 2 == entries.len() { pair[1] } else { builder.add_block(None) };
        let is_wanted = builder.icmp_imm(IntPredicate::Eq, wanted, number);
        builder.branch(is_wanted, pair[0], next);
        builder.block = next;
    }
}
