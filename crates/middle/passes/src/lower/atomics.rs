//! Reduces atomics to those that a target has.
//!
//! Afterwards each one moves an `i32` or `i64` in memory that others can write. Any other operation
//! becomes a loop around a compare-and-exchange, and a narrow one works on the word that holds it.

use ir::{
    Access, AddressSpace, Align, AtomicOp, BinaryOp, Builder, CastOp, IntPredicate, Intrinsic, Module, Op, Ordering,
    Result, Rewrite, Scope, Type, Types, Value, bail,
};

pub fn expand_atomics(module: &mut Module, is_native: fn(AtomicOp, Scope) -> bool) -> Result {
    module.try_edit_all(|func, module| {
        if func.all_insts().all(|inst| func.op(inst).atomicity().is_none()) {
            return Ok(());
        }
        func.try_rewrite(|builder, inst| match builder.op(inst).atomicity().and(builder.op(inst).access()) {
            Some(access) => expand(builder, inst, access, &module.types, is_native),
            None => Ok(Rewrite::Keep),
        })
    })
}

fn expand(
    builder: &mut Builder<'_>,
    inst: Value,
    access: Access,
    types: &Types,
    is_native: fn(AtomicOp, Scope) -> bool,
) -> Result<Rewrite> {
    let (op, ty) = (builder.op(inst), builder.accessed_type(inst));
    let pointer = builder.accessed_pointer(inst).expect("an atomic has a pointer");
    let bytes = types.store_size(ty);
    if !matches!(bytes, 1 | 2 | 4 | 8) || access.align.bytes() < bytes {
        bail!(builder.blame(inst), "an atomic operation needs 1, 2, 4 or 8 bytes, aligned to their size");
    }
    let widest = if builder.ty(pointer) == Type::Ptr(AddressSpace::Local) { Scope::WorkGroup } else { Scope::System };
    let scope = access.atomic.map_or(widest, |(_, scope)| scope.min(widest));
    let is_direct = bytes >= 4 && !matches!(op, Op::AtomicRmw(operation, _) if !is_native(operation, scope));
    let is_unshared = match builder.ty(pointer) {
        Type::Ptr(AddressSpace::Constant) => matches!(op, Op::Load(_)),
        pointer => pointer == Type::Ptr(AddressSpace::Private),
    };
    let old = if is_unshared {
        let plain = Access { atomic: None, ..access };
        let old = builder.load(ty, pointer, plain);
        if let Some(new) = atomic_update(builder, inst, old) {
            builder.store(new, pointer, plain);
        }
        old
    } else if !is_direct {
        retry_on_word(builder, inst, pointer, access, types)
    } else if let Type::Int(_) = ty {
        return Ok(Rewrite::Keep);
    } else {
        let int = Type::Int(8 * bytes as u16);
        let mut args = builder.copy_args(inst);
        let pointer_index = usize::from(matches!(op, Op::Store(_)));
        for (_, arg) in args.iter_mut().enumerate().filter(|&(index, _)| index != pointer_index) {
            *arg = reinterpret(builder, *arg, int);
        }
        if let Op::Store(_) = op {
            builder.set_args(inst, &args);
            return Ok(Rewrite::Keep);
        }
        let old = builder.push(op, int, &args);
        reinterpret(builder, old, ty)
    };
    Ok(if let Op::Store(_) = op { Rewrite::Remove } else { Rewrite::Replace(old) })
}

/// The same bits as another type, where one of the two is an integer.
fn reinterpret(builder: &mut Builder<'_>, value: Value, to: Type) -> Value {
    let op = match (builder.ty(value), to) {
        (Type::Ptr(_), _) => CastOp::PtrToInt,
        (_, Type::Ptr(_)) => CastOp::IntToPtr,
        _ => CastOp::Bitcast,
    };
    builder.cast(op, value, to)
}

fn retry_on_word(builder: &mut Builder<'_>, inst: Value, pointer: Value, access: Access, types: &Types) -> Value {
    let ty = builder.accessed_type(inst);
    let bits = 8 * types.store_size(ty) as u16;
    let (int, word) = (Type::Int(bits), Type::Int(bits.max(32)));
    let (address, shift) = if int == word { (pointer, None) } else { enclosing_word(builder, pointer) };
    let access = Access { align: access.align.max(Align::of(4)), ..access };
    let extract = |builder: &mut Builder<'_>, whole: Value| {
        let shifted = shift.map_or(whole, |shift| builder.binary(BinaryOp::LShr, whole, shift));
        builder.resize(shifted, int, false)
    };
    if let Op::Load(_) = builder.op(inst) {
        let whole = builder.load(word, address, access);
        let old = extract(builder, whole);
        return reinterpret(builder, old, ty);
    }

    let relaxed = Access { atomic: access.atomic.map(|(_, scope)| (Ordering::Relaxed, scope)), ..access };
    let (before, first) = (builder.block, builder.load(word, address, relaxed));
    let [retry, done] = ["atomic.retry", "atomic.done"].map(|name| builder.add_block(Some(name.into())));
    builder.jump(retry);
    builder.block = retry;
    let expected = builder.phi(word, &[(before, first)]);
    let old_bits = extract(builder, expected);
    let old = reinterpret(builder, old_bits, ty);
    let new = atomic_update(builder, inst, old).expect("only a load leaves memory alone");
    let mut desired = reinterpret(builder, new, int);
    if let Some(shift) = shift {
        let changed = builder.binary(BinaryOp::Xor, old_bits, desired);
        let changed = builder.resize(changed, word, false);
        let changed = builder.binary(BinaryOp::Shl, changed, shift);
        desired = builder.binary(BinaryOp::Xor, expected, changed);
    }
    let found = builder.push(Op::CmpXchg(access), word, &[address, expected, desired]);
    builder.add_incoming(expected, retry, found);
    let has_stored = builder.icmp(IntPredicate::Eq, found, expected);
    builder.branch(has_stored, done, retry);
    builder.block = done;
    old
}

/// The address of the aligned word around a byte, and the byte's first bit in it.
fn enclosing_word(builder: &mut Builder<'_>, pointer: Value) -> (Value, Option<Value>) {
    let address = builder.cast(CastOp::PtrToInt, pointer, Type::I32);
    let byte = builder.binary_imm(BinaryOp::And, address, 3);
    let back = builder.negate(byte);
    let word = builder.push(Op::Gep(Type::I8), builder.ty(pointer), &[pointer, back]);
    (word, Some(builder.binary_imm(BinaryOp::Shl, byte, 3)))
}

/// What an atomic instruction leaves in memory that held `old`. A load gives `None`.
pub fn atomic_update(builder: &mut Builder<'_>, inst: Value, old: Value) -> Option<Value> {
    Some(match builder.op(inst) {
        Op::Store(_) => builder.arg(inst, 0),
        Op::AtomicRmw(operation, _) => combine(builder, operation, old, builder.arg(inst, 1)),
        Op::CmpXchg(_) => {
            let [_, expected, new] = builder.operands(inst);
            let is_expected = builder.icmp(IntPredicate::Eq, old, expected);
            builder.select(is_expected, new, old)
        }
        _ => return None,
    })
}

fn combine(builder: &mut Builder<'_>, operation: AtomicOp, old: Value, value: Value) -> Value {
    let mut keep_old_if = |predicate| {
        let keeps = builder.icmp(predicate, old, value);
        builder.select(keeps, old, value)
    };
    match operation {
        AtomicOp::SMax => keep_old_if(IntPredicate::Sgt),
        AtomicOp::SMin => keep_old_if(IntPredicate::Slt),
        AtomicOp::UMax => keep_old_if(IntPredicate::Ugt),
        AtomicOp::UMin => keep_old_if(IntPredicate::Ult),
        AtomicOp::Xchg => value,
        AtomicOp::Add => builder.binary(BinaryOp::Add, old, value),
        AtomicOp::Sub => builder.binary(BinaryOp::Sub, old, value),
        AtomicOp::And => builder.binary(BinaryOp::And, old, value),
        AtomicOp::Or => builder.binary(BinaryOp::Or, old, value),
        AtomicOp::Xor => builder.binary(BinaryOp::Xor, old, value),
        AtomicOp::FAdd => builder.binary(BinaryOp::FAdd, old, value),
        AtomicOp::FSub => builder.binary(BinaryOp::FSub, old, value),
        AtomicOp::FMax => builder.intrinsic(Intrinsic::FMax, &[old, value]),
        AtomicOp::FMin => builder.intrinsic(Intrinsic::FMin, &[old, value]),
        AtomicOp::Nand => {
            let both = builder.binary(BinaryOp::And, old, value);
            builder.not(both)
        }
        AtomicOp::IncWrap => {
            let wraps = builder.icmp(IntPredicate::Uge, old, value);
            let (zero, next) = (builder.int_like(old, 0), builder.binary_imm(BinaryOp::Add, old, 1));
            builder.select(wraps, zero, next)
        }
        AtomicOp::DecWrap => {
            // One comparison covers both `old == 0` and `old > value`.
            let previous = builder.binary_imm(BinaryOp::Add, old, -1);
            let wraps = builder.icmp(IntPredicate::Uge, previous, value);
            builder.select(wraps, value, previous)
        }
    }
}
