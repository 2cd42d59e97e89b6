//! Repairs to the shape of the flow graph.

use ir::analysis::{Cfg, Dominators};
use ir::{Block, Builder, EntitySet, Function, IntPredicate, Span, Type};

use crate::util::cycles;

/// Puts a block on each edge from a branch to a join, so that the copies for a phi have a place to go.
pub(crate) fn split_critical_edges(func: &mut Function) {
    func.remove_unreachable_blocks();
    let (cfg, count) = (Cfg::new(func), func.layout.len());
    for &join in cfg.order().iter().filter(|&&block| cfg.predecessors(block).len() > 1) {
        for &from in cfg.predecessors(join).iter().filter(|&&from| cfg.successors(from).len() > 1) {
            func.split_predecessors(join, &[from]);
        }
    }
    if func.layout.len() > count {
        func.sort_blocks();
    }
}

/// Makes every cycle a natural loop. One with several entries gets a header that all ways in and round
/// go through, and that dispatches on a number. No code is copied.
pub(crate) fn fix_irreducible(func: &mut Function) {
    func.remove_unreachable_blocks();
    let mut cfg = Cfg::new(func);
    let dominators = Dominators::new(&cfg);
    let is_natural = |block: Block, from: Block| cfg.rank(from) < cfg.rank(block) || dominators.dominates(block, from);
    if cfg.order().iter().all(|&block| cfg.predecessors(block).iter().all(|&from| is_natural(block, from))) {
        return;
    }
    let mut regions = vec![cfg.order().to_vec()];
    while let Some(region) = regions.pop() {
        let found = cycles(&region, &|block| cfg.successors(block));
        for mut cycle in found {
            let mut inside = EntitySet::new();
            inside.extend(cycle.iter().copied());
            let is_entry = |&block: &Block| cfg.predecessors(block).iter().any(|&from| !inside.contains(from));
            let entries: Vec<Block> = cycle.iter().copied().filter(is_entry).collect();
            if let [header] = entries[..] {
                cycle.retain(|&block| block != header);
            } else {
                add_dispatcher(func, &cfg, &entries, &inside);
                cfg = Cfg::new(func);
            }
            regions.push(cycle);
        }
    }
    func.sort_blocks();
}

fn add_dispatcher(func: &mut Function, cfg: &Cfg, entries: &[Block], inside: &EntitySet<Block>) {
    let header = func.add_block(Some("dispatch".into()));
    // The ways in and the ways round need gates of their own: a shared one would be an entry again.
    let mut gates: Vec<(Block, usize)> = Vec::new();
    for (number, &entry) in entries.iter().enumerate() {
        let sides: (Vec<Block>, Vec<Block>) = cfg.predecessors(entry).iter().partition(|&&from| inside.contains(from));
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
    func.commit();
}
