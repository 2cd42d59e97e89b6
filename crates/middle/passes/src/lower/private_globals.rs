//! Moves variables at program scope out of private memory, where no target can initialise them.
//!
//! Each moves to constant memory. A function that only reads a constant reads it there, and any other
//! gets a copy of its own. That keeps the meaning of a constant, and of a variable that only entry
//! points use, such as HLSL's `static`.

use ir::{AddressSpace, Function, Global, Initializer, Intrinsic, Module, Op, Result, Symbol, Type, Value, bail};

use super::written_arguments::copy_memory;
use crate::util::Derived;

pub(crate) fn localize_private_globals(module: &mut Module) -> Result {
    let is_private = |module: &Module, global: Global| module.globals[global].space == AddressSpace::Private;
    if !module.globals.keys().any(|global| is_private(module, global)) {
        return Ok(());
    }
    for data in module.globals.values() {
        let Initializer::Bytes { addresses, .. } = &data.initializer else { continue };
        if addresses.iter().any(|fixup| matches!(fixup.target, Symbol::Global(target) if is_private(module, target))) {
            bail!(data.span, "'{}' is initialised with the address of a private variable", data.name);
        }
    }
    module.try_edit_all(|func, module| {
        let (mut symbols, mut used) = (Vec::new(), ir::EntitySet::new());
        func.collect_symbols(&mut symbols);
        used.extend(symbols.into_iter().filter_map(|symbol| match symbol {
            Symbol::Global(global) if is_private(module, global) => Some(global),
            _ => None,
        }));
        localize_in(func, &used.iter().collect::<Vec<_>>(), module)
    })?;
    for data in module.globals.values_mut().filter(|data| data.space == AddressSpace::Private) {
        (data.space, data.is_constant) = (AddressSpace::Constant, true);
    }
    Ok(())
}

fn localize_in(func: &mut Function, globals: &[Global], module: &Module) -> Result {
    let addresses: Vec<Value> =
        globals.iter().map(|&global| func.global_address(global, AddressSpace::Private)).collect();
    let Derived { objects, is_only_read } = Derived::new(func, &addresses);
    if let Some(inst) =
        func.all_insts().find(|&inst| func.args(inst).iter().any(|&arg| holds_private_address(func, arg)))
    {
        bail!(func.blame(inst), "a constant vector or aggregate cannot hold the address of a private variable");
    }
    let stays = |index: usize| is_only_read[index] && module.globals[globals[index]].is_constant;
    for (gep, object) in objects.iter() {
        if matches!(func.op(gep), Op::Gep(_)) && object.is_some_and(|index| stays(index as usize)) {
            func.set_ty(gep, Type::Ptr(AddressSpace::Constant));
        }
    }
    for (index, &global) in globals.iter().enumerate() {
        let new = if stays(index) {
            func.global_address(global, AddressSpace::Constant)
        } else {
            copy_into(func, global, module)?
        };
        func.replace(addresses[index], new);
    }
    func.commit();
    Ok(())
}

fn copy_into(func: &mut Function, global: Global, module: &Module) -> Result<Value> {
    let data = &module.globals[global];
    let lasts_long_enough = func.is_entry_point() && data.initializer != Initializer::Imported;
    if !data.is_constant && !lasts_long_enough {
        bail!(data.span.or(func.span), "'{}' is at program scope, so it needs the global address space", data.name);
    }
    let size = module.types.size(data.ty);
    let copy = func.at_entry(|builder| {
        let copy = builder.alloca(data.ty, data.align);
        match data.initializer {
            Initializer::Undef => {}
            Initializer::Zero => {
                let (zero, bytes) = (builder.zero(Type::I8), builder.constant(Type::I64, size));
                let align = builder.constant(Type::I32, data.align.bytes());
                builder.push(Op::Intrinsic(Intrinsic::MemSet), Type::Void, &[copy, zero, bytes, align]);
            }
            _ => {
                let source = builder.global_address(global, AddressSpace::Constant);
                copy_memory(builder, copy, source, size, data.align);
            }
        }
        copy
    });
    func.set_name(copy, Some(data.name.clone()));
    Ok(copy)
}

fn holds_private_address(func: &Function, constant: Value) -> bool {
    let holds = |&member: &Value| {
        matches!((func.op(member), func.ty(member)), (Op::Global(_), Type::Ptr(AddressSpace::Private)))
            || holds_private_address(func, member)
    };
    func.op(constant) == Op::ConstAggregate && func.args(constant).iter().any(holds)
}
