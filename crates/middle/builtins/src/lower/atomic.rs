//! Atomic operations and fences.

use ir::{Access, AddressSpace, Align, AtomicOp, Op, Ordering, Scope, Type};

use super::Call;
use crate::Term;

/// Reads a `memory_order`. The strongest serves where it is left out or not a constant.
fn ordering(order: Option<&Term<'_>>) -> Ordering {
    match order.and_then(|order| order.as_constant()) {
        Some(0) => Ordering::Relaxed,
        Some(1 | 2) => Ordering::Acquire,
        Some(3) => Ordering::Release,
        Some(4) => Ordering::AcqRel,
        _ => Ordering::SeqCst,
    }
}

/// Reads a `memory_scope`.
fn scope(scope: Option<&Term<'_>>) -> Scope {
    match scope.map_or(Some(2), |scope| scope.as_constant()) {
        Some(0) => Scope::Item,
        Some(1) => Scope::WorkGroup,
        Some(2) => Scope::Device,
        Some(4) => Scope::SubGroup,
        _ => Scope::System,
    }
}

/// No item outside the work-group sees local memory.
pub(crate) fn access(pointer: Term<'_>, ty: Type, ordering: Ordering, scope: Scope) -> Access {
    let is_local = pointer.ty() == Type::Ptr(AddressSpace::Local);
    let scope = if is_local { scope.min(Scope::WorkGroup) } else { scope };
    Access::atomic(Align::of(u64::from(ty.bits() / 8)), ordering, scope)
}

/// The order and the scope stand after the first `operands` arguments.
fn explicit_access(call: &Call<'_, '_>, operands: usize) -> Access {
    access(call.args[0], call.varying.ir(), ordering(call.args.get(operands)), scope(call.args.get(operands + 1)))
}

fn relaxed_access(call: &Call<'_, '_>) -> Access {
    access(call.args[0], call.varying.ir(), Ordering::Relaxed, Scope::Device)
}

/// `op` is the operation on signed integers, and is adapted to the operand's type.
pub(crate) fn modify<'e>(op: AtomicOp, pointer: Term<'e>, operand: Term<'e>, access: Access) -> Term<'e> {
    let ty = operand.ty();
    let (op, operand) = match (op, ty.is_float()) {
        (AtomicOp::Xchg, true) => (op, operand.bits()),
        (AtomicOp::Add, true) => (AtomicOp::FAdd, operand),
        (AtomicOp::Sub, true) => (AtomicOp::FSub, operand),
        (AtomicOp::SMin, true) => (AtomicOp::FMin, operand),
        (AtomicOp::SMax, true) => (AtomicOp::FMax, operand),
        (AtomicOp::SMin, false) if !operand.is_signed => (AtomicOp::UMin, operand),
        (AtomicOp::SMax, false) if !operand.is_signed => (AtomicOp::UMax, operand),
        _ => (op, operand),
    };
    pointer.emitter.push(Op::AtomicRmw(op, access), operand.ty(), &[pointer, operand]).bitcast(ty)
}

/// With no operand it counts by one.
pub(crate) fn relaxed<'e>(call: &Call<'_, 'e>, op: AtomicOp) -> Term<'e> {
    let operand = call.args.get(1).copied().unwrap_or_else(|| call.emitter.int(call.result, 1));
    modify(op, call.args[0], operand, relaxed_access(call))
}

pub(crate) fn relaxed_compare_exchange<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    call.emitter.push(Op::CmpXchg(relaxed_access(call)), call.result, call.args)
}

pub(crate) fn fetch<'e>(call: &Call<'_, 'e>, op: AtomicOp) -> Term<'e> {
    modify(op, call.args[0], call.args[1], explicit_access(call, 2))
}

/// Drops the half of an ordering that a load or a store cannot have.
pub(crate) fn one_way(access: Access, kept: Ordering) -> Access {
    let weaken = |ordering| match ordering {
        Ordering::SeqCst => ordering,
        _ if ordering == kept || ordering == Ordering::AcqRel => kept,
        _ => Ordering::Relaxed,
    };
    Access { atomic: access.atomic.map(|(ordering, scope)| (weaken(ordering), scope)), ..access }
}

pub(crate) fn load<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    call.args[0].load(call.result.as_int(), one_way(explicit_access(call, 1), Ordering::Acquire)).bitcast(call.result)
}

pub(crate) fn store<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    call.args[0].store(call.args[1].bits(), one_way(explicit_access(call, 2), Ordering::Release))
}

pub(crate) fn set_flag<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    modify(AtomicOp::Xchg, call.args[0], call.emitter.i32(1), explicit_access(call, 1)).ne(0)
}

pub(crate) fn clear_flag<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    call.args[0].store(call.emitter.i32(0), one_way(explicit_access(call, 1), Ordering::Release))
}

pub(crate) fn compare_exchange<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    let (object, expected_at, desired) = (call.args[0], call.args[1], call.args[2]);
    let ordering = ordering(call.args.get(3)).covering(ordering(call.args.get(4)));
    let access = access(object, desired.ty(), ordering, scope(call.args.get(5)));
    let expected = call.load(expected_at, desired.ty()).bits();
    let old = call.emitter.push(Op::CmpXchg(access), expected.ty(), &[object, expected, desired.bits()]);
    let update = || _ = call.store(expected_at, old.bitcast(desired.ty()));
    // After a success, shared memory that held the expected value may already belong to another item.
    if expected_at.ty() == Type::Ptr(AddressSpace::Private) {
        update()
    } else {
        call.emitter.when(old.ne(expected), &update)
    }
    old.eq(expected)
}

/// GCC's `__sync` functions order memory for the whole system.
fn sync_access(call: &Call<'_, '_>, ordering: Ordering) -> Access {
    access(call.args[0], call.varying.ir(), ordering, Scope::System)
}

/// Gives the old value.
pub(crate) fn sync<'e>(call: &Call<'_, 'e>, op: AtomicOp) -> Term<'e> {
    modify(op, call.args[0], call.args[1], sync_access(call, Ordering::SeqCst))
}

pub(crate) fn sync_compare_exchange<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    call.emitter.push(Op::CmpXchg(sync_access(call, Ordering::SeqCst)), call.varying.ir(), call.args)
}

pub(crate) fn sync_release<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    call.args[0].store(call.emitter.int(call.varying.ir(), 0), sync_access(call, Ordering::Release))
}

pub(crate) fn sync_fence<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    call.emitter.push(Op::Fence(Ordering::SeqCst, Scope::System), Type::Void, &[])
}

pub(crate) fn group_fence<'e>(call: &Call<'_, 'e>, ordering: Ordering) -> Term<'e> {
    call.emitter.push(Op::Fence(ordering, Scope::WorkGroup), Type::Void, &[])
}

pub(crate) fn fence<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    match ordering(call.args.get(1)) {
        Ordering::Relaxed => call.args[0],
        ordering => call.emitter.push(Op::Fence(ordering, scope(call.args.get(2))), Type::Void, &[]),
    }
}

/// The fence that a barrier needs besides itself, when it orders memory beyond the items that wait.
pub(crate) fn widen_barrier(call: &Call<'_, '_>, ordering: Ordering) {
    if let Some(wide) = call.args.get(1).map(|given| scope(Some(given))).filter(|&scope| scope > call.scope()) {
        call.emitter.push(Op::Fence(ordering, wide), Type::Void, &[]);
    }
}
