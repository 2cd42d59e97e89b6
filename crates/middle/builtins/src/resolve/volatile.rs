//! Volatile `llvm.memcpy`, `llvm.memmove` and `llvm.memset`, as loops. The others are intrinsics of the IR.

use ir::{Access, Align, CastOp, Type};

use super::formula::constant;
use crate::lower::Call;
use crate::{Term, copy_by_pieces};

fn volatile(align: Align) -> Access {
    Access { volatile: true, ..Access::plain(align) }
}

pub(super) fn copy<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    let access = volatile(Align::of(constant(call, 3)));
    copy_by_pieces([(call.args[0], access), (call.args[1], access)], call.args[2]);
    call.args[0]
}

pub(super) fn shift<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    let [to, from, length] = [0, 1, 2].map(|index| call.args[index]);
    // Overlapping pointers of two spaces can only be compared in the generic one.
    let address = |pointer: Term<'e>| {
        let space = if to.ty() == from.ty() { to.ty() } else { Type::Ptr(ir::AddressSpace::Generic) };
        pointer.cast(CastOp::AddrSpaceCast, space).cast(CastOp::PtrToInt, Type::I64).unsigned()
    };
    let runs_forward = address(to).lt(address(from));
    store_bytes(call, &|step| {
        let index = runs_forward.select(step, length - step - 1);
        (index, from.element(Type::I8, index).load(Type::I8, volatile(Align::BYTE)))
    })
}

pub(super) fn fill<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    store_bytes(call, &|index| (index, call.args[1]))
}

/// `place_and_byte` says what each step stores.
fn store_bytes<'e>(call: &Call<'_, 'e>, place_and_byte: &dyn Fn(Term<'e>) -> (Term<'e>, Term<'e>)) -> Term<'e> {
    let (to, length) = (call.args[0], call.args[2].unsigned());
    call.emitter.for_each(length.zero(), length, length.constant(1), &|step| {
        let (index, byte) = place_and_byte(step);
        to.element(Type::I8, index).store(byte, volatile(Align::BYTE));
    });
    to
}
