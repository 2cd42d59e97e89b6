//! The shapes that loop passes and back ends rely on.

use ir::analysis::{Cfg, Dominators, Loops};
use ir::{Block, EntitySet, Function};
use rustc_hash::FxHashSet;

/// Gives each loop a preheader, one latch, and exit blocks that only it leads to.
pub(crate) fn canonicalize(func: &mut Function) -> (Cfg, Loops) {
    let mut changed = false;
    loop {
        let cfg = func.pruned_cfg();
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
