//! Removes loops that compute nothing that is used, and are known to end. One that may not end can be what keeps a
//! work-item from the code after it.

use ir::{Effects, EntitySet, Function, Module};

use super::canonicalize;
use super::lcssa::escaping_values;
use super::termination::must_end;

pub(crate) fn remove_dead(func: &mut Function, module: &Module) {
    while !func.is_single_block() && remove_innermost(func, module) {
        func.remove_unreachable_blocks();
        crate::improve::dce(func, module);
        crate::improve::simplify_cfg(func);
    }
}

fn remove_innermost(func: &mut Function, module: &Module) -> bool {
    let (cfg, loops) = canonicalize(func);
    let is_idle = |&inst: &ir::Value| func.op(inst).is_terminator() || func.effects(inst, module) != Effects::Writes;
    let idle = loops.inner_first().filter(|&id| {
        loops[id].is_innermost && loops.blocks(id).iter().flat_map(|&block| func.insts(block)).all(is_idle)
    });
    let idle: Vec<_> = idle.collect();
    if idle.is_empty() {
        return false;
    }
    let mut needed = EntitySet::new();
    needed.extend(escaping_values(func, &loops).into_iter().map(|(.., id)| id));
    let mut changed = false;
    for id in idle.into_iter().filter(|&id| !needed.contains(id)) {
        let (Some((_, exit)), Some(preheader)) = (loops.exits(id, &cfg).next(), loops.preheader(id, &cfg)) else {
            continue;
        };
        let has_one_exit = func.phis(exit).is_empty() && loops.exits(id, &cfg).all(|(_, other)| other == exit);
        if has_one_exit && must_end(func, &cfg, loops.blocks(id), preheader) {
            func.set_jump(preheader, exit);
            changed = true;
        }
    }
    changed
}
