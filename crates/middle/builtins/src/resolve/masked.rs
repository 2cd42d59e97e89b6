//! LLVM's masked loads, stores, gathers and scatters, as a branch for each lane.

use std::cell::Cell;

use ir::{Access, Align, Operands, Type};

use super::formula::constant;
use crate::Term;
use crate::lower::Call;

pub(super) fn load<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    load_lanes(call, call.args[2], call.args[3], &|index| place(call, 0, call.result.scalar(), index))
}

/// Fills the chosen lanes from consecutive elements.
pub(super) fn expanding_load<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    let places = packed_places(call, call.args[0], call.args[1], call.result.scalar());
    load_lanes(call, call.args[1], call.args[2], &|index| places[usize::from(index)])
}

/// Writes the chosen lanes to consecutive elements.
pub(super) fn compressing_store<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    let (value, mask) = (call.args[0], call.args[2]);
    for (index, (address, access)) in (0..).zip(packed_places(call, call.args[1], mask, value.ty().scalar())) {
        call.emitter.when(mask.lane(index), &|| _ = address.store(value.lane(index), access));
    }
    value
}

/// Where each lane lies if those that are not chosen take no room. LLVM promises no alignment for these.
fn packed_places<'e>(call: &Call<'_, 'e>, start: Term<'e>, mask: Term<'e>, ty: Type) -> Vec<(Term<'e>, Access)> {
    let mut places = Vec::new();
    let mut before = call.emitter.i32(0);
    for index in 0..mask.ty().lanes() {
        places.push((start.lane(0).element(ty, before), Access::plain(Align::BYTE)));
        before = before + mask.lane(index).unsigned().to(Type::I32);
    }
    places
}

fn load_lanes<'e>(
    call: &Call<'_, 'e>,
    mask: Term<'e>,
    fallback: Term<'e>,
    place: &dyn Fn(u16) -> (Term<'e>, Access),
) -> Term<'e> {
    let (emitter, ty) = (call.emitter, call.result.scalar());
    let lane = |index| {
        let (is_on, fallback) = (mask.lane(index), fallback.lane(index));
        let skipped = (emitter.builder().block, fallback.value);
        let taken = Cell::new(skipped);
        emitter.when(is_on, &|| {
            let (address, access) = place(index);
            let loaded = address.load(ty, access);
            taken.set((emitter.builder().block, loaded.value));
        });
        emitter.builder().phi(ty, &[skipped, taken.get()])
    };
    let lanes: Operands = (0..call.result.lanes()).map(lane).collect();
    emitter.term(emitter.builder().compose(call.result, &lanes))
}

pub(super) fn store<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    let value = call.args[0];
    for index in 0..value.ty().lanes() {
        call.emitter.when(call.args[3].lane(index), &|| {
            let (address, access) = place(call, 1, value.ty().scalar(), index);
            address.store(value.lane(index), access);
        });
    }
    value
}

/// Where a lane lies. The pointer or pointers are the operand at `position`, and their alignment is the next.
fn place<'e>(call: &Call<'_, 'e>, position: usize, ty: Type, index: u16) -> (Term<'e>, Access) {
    let (pointer, access) = (call.args[position], Access::plain(Align::of(constant(call, position + 1).max(1))));
    if pointer.ty().is_vector() {
        return (pointer.lane(index), access);
    }
    (pointer.element(ty, call.emitter.i32(index.into())), access.at_offset(u64::from(index) * call.types.size(ty)))
}
