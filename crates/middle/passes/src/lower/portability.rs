//! Refuses what only a machine's own back end could compile, before lowering makes it harder to name.

use ir::{
    AddressSpace, Convention, EntitySet, Func, Function, Initializer, Intrinsic, Module, Op, Result, SecondaryMap,
    Span, Symbol, Type, Value, bail,
};

use crate::util::cycles;

/// `target` names the target in messages. It takes the intrinsics that start with one of `own_prefixes`.
pub fn check_portable(module: &Module, target: &str, own_prefixes: &[&str]) -> Result {
    for data in module.globals.values() {
        check_type(Type::Ptr(data.space), data.span, target)?;
        match (&data.initializer, data.space) {
            (_, AddressSpace::Generic) => bail!(data.span, "{target} has no variables in the generic address space"),
            (Initializer::Bytes { .. }, AddressSpace::Local) => {
                bail!(data.span, "'{}' is in local memory, which cannot be initialised", data.name)
            }
            (Initializer::Bytes { addresses, .. }, _)
                if addresses.iter().any(|fixup| matches!(fixup.target, Symbol::Function(_))) =>
            {
                bail!(data.span, "{target} has no function pointers")
            }
            _ => {}
        }
    }
    for (_, func) in module.definitions() {
        if func.convention == Convention::Kernel && func.result != Type::Void {
            bail!(func.span, "kernel '{}' must return void", func.name);
        }
        func.params.iter().try_for_each(|param| check_type(func.ty(param.value), func.span, target))?;
        func.all_insts().try_for_each(|inst| check_instruction(func, inst, module, target, own_prefixes))?;
    }
    Ok(())
}

/// Refuses a kernel that can reach a cycle of calls.
pub fn check_no_recursion(module: &Module, target: &str) -> Result {
    let mut callees: SecondaryMap<Func, Vec<Func>> = SecondaryMap::new();
    let mut reached: Vec<Func> = module.kernels().map(|(id, _)| id).collect();
    let (mut seen, mut next) = (EntitySet::new(), 0);
    seen.extend(reached.iter().copied());
    while let Some(&caller) = reached.get(next) {
        let func = &module.functions[caller];
        for inst in func.all_insts() {
            let Op::Call(callee) = func.op(inst) else { continue };
            callees[caller].push(callee);
            reached.extend(seen.insert(callee).then_some(callee));
        }
        next += 1;
    }
    match cycles(&reached, &|id| &callees[id]).first().map(|cycle| &module.functions[cycle[0]]) {
        Some(func) => bail!(func.span, "'{}' is recursive, which {target} does not allow in a kernel", func.name),
        None => Ok(()),
    }
}

fn check_instruction(func: &Function, inst: Value, module: &Module, target: &str, own_prefixes: &[&str]) -> Result {
    let span = func.blame(inst);
    match func.op(inst) {
        Op::InlineAsm(_) => bail!(span, "{target} has no inline assembly"),
        Op::Call(callee) => {
            let Function { name, attributes, params, .. } = &module.functions[callee];
            if name.starts_with("llvm.") && !own_prefixes.iter().any(|prefix| name.starts_with(prefix)) {
                bail!(span, "{target} has no equivalent of '{name}'");
            }
            if attributes.variadic && func.args(inst).len() != params.len() {
                bail!(span, "{target} cannot pass a variable number of arguments to '{name}'");
            }
        }
        _ if written_pointer(func, inst).is_some_and(|to| func.ty(to) == Type::Ptr(AddressSpace::Constant)) => {
            bail!(span, "constant memory cannot be written")
        }
        _ => {}
    }
    for &arg in func.args(inst) {
        if let Op::FunctionAddress(_) = func.op(arg) {
            bail!(span, "{target} has no function pointers");
        }
        check_type(func.ty(arg), span, target)?;
    }
    check_type(func.ty(inst), span, target)
}

fn written_pointer(func: &Function, inst: Value) -> Option<Value> {
    match func.op(inst) {
        Op::Load(_) => None,
        Op::Intrinsic(Intrinsic::MemCopy | Intrinsic::MemMove | Intrinsic::MemSet) => Some(func.arg(inst, 0)),
        _ => func.accessed_pointer(inst),
    }
}

fn check_type(ty: Type, span: Span, target: &str) -> Result {
    match ty.address_space() {
        Some(AddressSpace::Other(number)) => bail!(span, "{target} has no address space {number}"),
        Some(AddressSpace::Constant32) => bail!(span, "{target} has no 32-bit constant address space"),
        _ => Ok(()),
    }
}
