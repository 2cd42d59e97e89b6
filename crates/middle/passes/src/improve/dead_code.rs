//! Removes what has no effect: unused instructions, overwritten stores, and unused functions and globals.

use ir::analysis::reverse_postorder;
use ir::{Effects, EntityRef, EntitySet, Function, Linkage, Module, Op, Result, SecondaryMap, Symbol, Value};

use crate::util::Location;

/// Keeps what effects depend on, so that dead cycles of phis go too.
pub(crate) fn dce(func: &mut Function, module: &Module) {
    let mut is_live = vec![false; func.value_count()];
    let mut pending: Vec<Value> =
        func.all_insts().filter(|&inst| func.effects(inst, module) == Effects::Writes).collect();
    pending.iter().for_each(|inst| is_live[inst.index()] = true);
    while let Some(inst) = pending.pop() {
        pending.extend(func.args(inst).iter().filter(|arg| !std::mem::replace(&mut is_live[arg.index()], true)));
    }
    func.retain_insts(|_, inst| is_live[inst.index()]);
}

/// Removes a store that a later one in its block overwrites unseen, and stores to private memory that nothing reads.
pub(crate) fn remove_dead_stores(func: &mut Function, module: &Module) {
    const WINDOW: usize = 16;
    let mut dead = EntitySet::new();
    let unread = unread_pointers(func);
    for &block in &func.layout {
        let mut overwritten: Vec<Location> = Vec::new();
        for &inst in func.insts(block).iter().rev() {
            match (func.op(inst), Location::of(func, module, inst)) {
                (Op::Store(access), Some(location)) if access.is_plain() => {
                    if unread.contains(func.arg(inst, 1)) || overwritten.iter().any(|later| later.is_same(&location)) {
                        dead.insert(inst);
                    } else if overwritten.len() < WINDOW {
                        overwritten.push(location);
                    }
                }
                _ => overwritten.retain(|later| !later.is_used_by(inst, func, module)),
            }
        }
    }
    if !dead.is_empty() {
        func.retain_insts(|_, inst| !dead.contains(inst));
        dce(func, module);
    }
}

/// The pointers into allocas that are only ever stored to.
fn unread_pointers(func: &Function) -> EntitySet<Value> {
    let is_alloca = |inst: Value| matches!(func.op(inst), Op::Alloca(..));
    let is_step = |inst: Value| matches!(func.op(inst), Op::Gep(_)) && !func.ty(inst).is_vector();
    if !func.all_insts().any(is_alloca) {
        return EntitySet::new();
    }
    let mut allocas: SecondaryMap<Value, Option<Value>> = SecondaryMap::new();
    for &inst in reverse_postorder(func).into_iter().flat_map(|block| func.insts(block)) {
        allocas[inst] = if is_step(inst) { allocas[func.arg(inst, 0)] } else { is_alloca(inst).then_some(inst) };
    }
    let mut read = EntitySet::new();
    for inst in func.all_insts().filter(|&inst| !is_step(inst)) {
        let used = if let Op::Store(_) = func.op(inst) { &func.args(inst)[..1] } else { func.args(inst) };
        read.extend(used.iter().filter_map(|&arg| allocas[arg]));
    }
    let mut unread = EntitySet::new();
    unread.extend(func.all_insts().filter(|&inst| allocas[inst].is_some_and(|alloca| !read.contains(alloca))));
    unread
}

pub(crate) fn remove_unused(module: &mut Module) -> Result {
    let functions = module.definitions().filter(|(_, func)| func.linkage != Linkage::Internal || func.is_entry_point());
    let globals = module
        .globals
        .iter()
        .filter(|(_, global)| global.linkage != Linkage::Internal && global.initializer != ir::Initializer::Imported);
    let roots: Vec<Symbol> =
        functions.map(|(id, _)| Symbol::Function(id)).chain(globals.map(|(id, _)| Symbol::Global(id))).collect();
    module.retain_reachable(roots);
    Ok(())
}
