//! Structs that are passed by value.

use ir::{AddressSpace, CastOp, Convention, EntitySet, Intrinsic, Module, Op, Result, Type, Value};

/// A call passes a pointer to the caller's struct, so the callee makes its own copy.
pub(super) fn copy_in_functions(module: &mut Module) -> Result {
    module.try_edit_all(|func, module| {
        for index in (0..func.params.len()).filter(|_| func.convention != Convention::Kernel).collect::<Vec<_>>() {
            let Some(ty) = func.params[index].by_value.take() else { continue };
            let (old, types) = (func.params[index].value, &module.types);
            let (original, align) =
                (func.create(func.op(old), func.ty(old), &[]), func.params[index].align.unwrap_or(types.align(ty)));
            func.params[index].value = original;
            let copy = func.at_entry(|builder| {
                let copy = builder.alloca(ty, align.max(types.align(ty)));
                let (bytes, align) =
                    (builder.constant(Type::I64, types.size(ty)), builder.constant(Type::I32, align.bytes()));
                builder.push(Op::Intrinsic(Intrinsic::MemCopy), Type::Void, &[copy, original, bytes, align]);
                builder.cast(CastOp::AddrSpaceCast, copy, builder.ty(original))
            });
            func.replace(old, copy);
        }
        func.commit();
        Ok(())
    })
}

/// A kernel's struct, which by now is only read through GEPs, stays among the arguments in constant memory.
pub(super) fn read_in_place(module: &mut Module) -> Result {
    module.try_edit_all(|func, _| {
        let mut moved = EntitySet::new();
        let mut values: Vec<Value> =
            func.params.iter().filter(|param| param.by_value.is_some()).map(|param| param.value).collect();
        if values.is_empty() {
            return Ok(());
        }
        moved.extend(values.iter().copied());
        for block in ir::analysis::reverse_postorder(func) {
            for &inst in func.insts(block) {
                if matches!(func.op(inst), Op::Gep(_)) && moved.contains(func.arg(inst, 0)) {
                    moved.insert(inst);
                    values.push(inst);
                }
            }
        }
        values.iter().for_each(|&value| func.set_ty(value, Type::Ptr(AddressSpace::Constant)));
        Ok(())
    })
}
