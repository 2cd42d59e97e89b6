//! Copies a struct that is passed by value into private memory, unless the function only reads it.
//!
//! Afterwards such a parameter reaches nothing but GEPs, plain loads and the source of a copy, so a
//! target can leave it where it arrives, in memory that cannot be written or pointed to.

use ir::{Builder, CastOp, Function, Intrinsic, Module, Op, Type, Value};

use crate::util::Derived;

pub(crate) fn copy_written_arguments(func: &mut Function, module: &Module) {
    if func.params.iter().all(|param| param.by_value.is_none()) {
        return;
    }
    let (types, params) = (&module.types, func.params.clone());
    let derived = Derived::new(func, &params.iter().map(|param| param.value).collect::<Vec<_>>());
    for (index, param) in params.iter().enumerate() {
        let Some(ty) = param.by_value.filter(|_| !derived.is_only_read[index]) else { continue };
        let align = param.align.unwrap_or(types.align(ty));
        // The old value is about to stand for the copy.
        let (original, name) =
            (func.create(func.op(param.value), func.ty(param.value), &[]), func.name_of(param.value).cloned());
        func.params[index].value = original;
        let copy = func.at_entry(|builder| {
            let copy = builder.alloca(ty, align.max(types.align(ty)));
            builder.set_name(copy, name.as_ref().map(|name| format!("{name}.copy").into()));
            copy_memory(builder, copy, original, types.size(ty), align);
            builder.cast(CastOp::AddrSpaceCast, copy, builder.ty(original))
        });
        func.set_name(original, name);
        func.replace(param.value, copy);
    }
    func.commit();
}

pub(super) fn copy_memory(builder: &mut Builder<'_>, to: Value, from: Value, bytes: u64, align: ir::Align) {
    let (bytes, align) = (builder.constant(Type::I64, bytes), builder.constant(Type::I32, align.bytes()));
    builder.push(Op::Intrinsic(Intrinsic::MemCopy), Type::Void, &[to, from, bytes, align]);
}
