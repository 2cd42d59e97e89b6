//! Removes what has no effect: unused instructions, overwritten stores, and unused functions and globals.

use ir::{AddressSpace, Effects, EntityRef, EntitySet, Function, Linkage, Module, Op, Result, Symbol, Type, Value};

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
    let unread = unread_allocas(func);
    for &block in &func.layout {
        let mut overwritten: Vec<Location> = Vec::new();
        for &inst in func.insts(block).iter().rev() {
            match (func.op(inst), Location::of(func, module, inst)) {
                (Op::Store(access), Some(location)) if access.is_plain() => {
                    if unread.contains(root(func, func.arg(inst, 1)))
                        || overwritten.iter().any(|later| later.is_same(&location))
                    {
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

fn root(func: &Function, pointer: Value) -> Value {
    let bases = std::iter::successors(Some(pointer), |&pointer| {
        matches!(func.op(pointer), Op::Gep(_)).then(|| func.arg(pointer, 0))
    });
    bases.last().unwrap_or(pointer)
}

fn unread_allocas(func: &Function) -> EntitySet<Value> {
    let mut unread = EntitySet::new();
    unread.extend(func.all_insts().filter(|&inst| matches!(func.op(inst), Op::Alloca(..))));
    if unread.is_empty() {
        return unread;
    }
    for inst in func.all_insts() {
        let used = match func.op(inst) {
            Op::Gep(_) if !func.ty(inst).is_vector() => &[],
            Op::Store(_) => &func.args(inst)[..1],
            _ => func.args(inst),
        };
        for &pointer in used.iter().filter(|&&arg| func.ty(arg) == Type::Ptr(AddressSpace::Private)) {
            unread.remove(root(func, pointer));
        }
    }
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
