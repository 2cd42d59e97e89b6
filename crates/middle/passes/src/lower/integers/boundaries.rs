//! Rounds odd widths up where integers meet signatures and memory.

use ir::{Builder, Extension, Function, Module, Op, Operands, Rewrite, Span, Type, Types, Value};

use crate::util::{extract_bits, from_bits, join_bits};

/// The type that stands for an odd one in a signature.
fn rounded(ty: Type) -> Option<Type> {
    match ty {
        Type::Int(1 | 8 | 16 | 32 | 64) => None,
        Type::Int(bits @ ..=64) => Some(Type::Int(bits.next_power_of_two().max(8))),
        Type::Int(bits) => Some(Type::I64.by(bits.div_ceil(64))),
        _ => None,
    }
}

fn round_value(builder: &mut Builder<'_>, value: Value, extension: Extension) -> Value {
    let Some(ty) = rounded(builder.ty(value)) else { return value };
    let whole = builder.resize(value, Type::Int(ty.bits() as u16 * ty.lanes()), extension == Extension::Sign);
    builder.bitcast(whole, ty)
}

fn restore(builder: &mut Builder<'_>, value: Value, odd: Type, types: &Types) -> Value {
    let bits = crate::util::to_bits(builder, value, types);
    builder.resize(bits, odd, false)
}

pub(super) fn round_signatures(module: &mut Module) {
    let is_odd = |func: &Function| {
        func.params.iter().map(|param| func.ty(param.value)).chain([func.result]).any(|ty| rounded(ty).is_some())
    };
    if !module.functions.values().any(is_odd) {
        return;
    }
    for id in module.functions.keys() {
        module.edit(id, |func, module| {
            round_params(func, &module.types);
            func.result = rounded(func.result).unwrap_or(func.result);
            if func.has_body() {
                func.rewrite(|builder, inst| round_call_or_return(builder, inst, module));
            }
        });
    }
}

fn round_params(func: &mut Function, types: &Types) {
    for index in 0..func.params.len() {
        let (old, odd) = (func.params[index].value, func.ty(func.params[index].value));
        let Some(ty) = rounded(odd) else { continue };
        let new = func.create(func.op(old), ty, &[]);
        func.set_name(new, func.name_of(old).cloned());
        func.params[index].value = new;
        if let Some(&entry) = func.layout.first() {
            let body = std::mem::take(&mut func.blocks[entry].insts);
            let restored = restore(&mut Builder::new(func, entry, Span::NONE), new, odd, types);
            func.blocks[entry].insts.extend(body);
            func.replace(old, restored);
        }
    }
}

fn round_call_or_return(builder: &mut Builder<'_>, inst: Value, module: &Module) -> Rewrite {
    let op @ (Op::Call(_) | Op::Return) = builder.op(inst) else { return Rewrite::Keep };
    for slot in 0..builder.args(inst).len() {
        let extension = match op {
            Op::Call(callee) => {
                module.functions[callee].params.get(slot).map_or(Extension::None, |param| param.extension)
            }
            _ => builder.attributes.return_extension,
        };
        builder.args_mut(inst)[slot] = round_value(builder, builder.arg(inst, slot), extension);
    }
    let Some(ty) = rounded(builder.ty(inst)) else { return Rewrite::Keep };
    let call = builder.push(op, ty, &builder.copy_args(inst));
    Rewrite::Replace(restore(builder, call, builder.ty(inst), &module.types))
}

pub(super) fn is_odd_access(func: &Function, inst: Value) -> bool {
    let (Op::Load(access) | Op::Store(access)) = func.op(inst) else { return false };
    let ty = func.accessed_type(inst);
    access.atomic.is_none() && (ty == Type::BOOL || rounded(ty).is_some())
}

pub(super) fn round_accesses(func: &mut Function, types: &Types) {
    func.rewrite(|builder, inst| {
        let (Op::Load(access) | Op::Store(access), Some(pointer)) = (builder.op(inst), builder.accessed_pointer(inst))
        else {
            return Rewrite::Keep;
        };
        if !is_odd_access(builder, inst) {
            return Rewrite::Keep;
        }
        let ty = builder.accessed_type(inst);
        let size = types.store_size(ty);
        let whole = Type::Int(8 * size as u16);
        let stored =
            matches!(builder.op(inst), Op::Store(_)).then(|| builder.resize(builder.arg(inst, 0), whole, false));
        let (mut parts, mut offset) = (Operands::new(), 0);
        while offset < size {
            let piece = Type::Int(8 << (size - offset).ilog2().min(3));
            let (pointer, access) = (builder.offset(pointer, offset as i64, types), access.at_offset(offset));
            match stored {
                Some(bits) => {
                    let part = extract_bits(builder, bits, 8 * offset as u32, piece, types);
                    builder.store(part, pointer, access);
                }
                None => parts.push(builder.push_with_flags(Op::Load(access), piece, &[pointer], builder.flags(inst))),
            }
            offset += types.store_size(piece);
        }
        if stored.is_some() {
            return Rewrite::Remove;
        }
        let bits = join_bits(builder, &parts, whole, types);
        Rewrite::Replace(from_bits(builder, bits, ty, types))
    });
}
