//! For targets that have no trap: ends the work-item instead, so that it never runs what the trap guards.

use ir::{EntitySet, Func, Function, Intrinsic, Module, Op, Result, Rewrite, Type};

const TRAP: Op = Op::Intrinsic(Intrinsic::Trap);

/// Only a kernel's own `return` ends a work-item, so each function that can trap is first inlined into its callers.
pub(crate) fn return_at_traps(module: &mut Module) -> Result {
    let trapping = functions_that_trap(module);
    if trapping.is_empty() {
        return Ok(());
    }
    let names: Vec<ir::Name> = trapping.iter().map(|id| module.functions[id].name.clone()).collect();
    crate::inline_where(module, &|callee| names.contains(&callee.name))?;
    crate::improve::remove_unused(module)?;
    module.try_edit_all(|func, _| {
        replace_traps(func);
        Ok(())
    })
}

fn functions_that_trap(module: &Module) -> EntitySet<Func> {
    let mut trapping = EntitySet::new();
    loop {
        let traps = |op: Op| op == TRAP || matches!(op, Op::Call(callee) if trapping.contains(callee));
        let found = module
            .definitions()
            .filter(|&(id, func)| !trapping.contains(id) && func.all_insts().any(|inst| traps(func.op(inst))));
        let found: Vec<Func> = found.map(|(id, _)| id).collect();
        if found.is_empty() {
            return trapping;
        }
        trapping.extend(found);
    }
}

fn replace_traps(func: &mut Function) {
    func.rewrite(|builder, inst| {
        if builder.op(inst) != TRAP {
            return Rewrite::Keep;
        }
        let result = (builder.result != Type::Void).then(|| builder.func.undef(builder.func.result));
        builder.ret(result);
        // What follows goes to a block that nothing reaches.
        builder.block = builder.add_block(None);
        Rewrite::Remove
    });
    func.remove_unreachable_blocks();
}
