//! Vector loads, stores and shuffles, and copies by a whole work-group.

use ir::{Access, AddressSpace, Align, Intrinsic, Op, Scope, Type};

use super::{Call, group, work_item};
use crate::Term;

/// The address of the vector of type `stored` that an offset and a pointer name, and its alignment.
fn locate<'e>(
    call: &Call<'_, 'e>,
    [offset, pointer]: [Term<'e>; 2],
    stored: Type,
    aligned: bool,
) -> (Term<'e>, Access) {
    let stride = i64::from(if aligned { stored.lanes().next_power_of_two() } else { stored.lanes() });
    let index = match offset.as_constant() {
        Some(known) => offset.constant((known as i64).wrapping_mul(stride)),
        None if stride == 1 => offset,
        None => offset * stride,
    };
    let align = call.align_of(if aligned { stored } else { stored.scalar() });
    (pointer.element(stored.scalar(), index), Access::plain(align))
}

pub(crate) fn vload<'e>(call: &Call<'_, 'e>, element: Type, aligned: bool) -> Term<'e> {
    let stored = call.result.with_scalar(element);
    let (address, access) = locate(call, [call.args[0], call.args[1]], stored, aligned);
    address.load(stored, access).to(call.result)
}

pub(crate) fn vstore<'e>(call: &Call<'_, 'e>, data: Term<'e>, aligned: bool) -> Term<'e> {
    let (address, access) = locate(call, [call.args[1], call.args[2]], data.ty(), aligned);
    address.store(data, access)
}

/// Takes one source or two, and then the mask.
pub(crate) fn shuffle<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    let (emitter, last) = (call.emitter, call.args.len() - 1);
    let (sources, mask) = (&call.args[..last], call.args[last]);
    let lanes = sources[0].ty().lanes();
    emitter.vector(mask.ty().lanes(), &|index| {
        let choice = mask.lane(index);
        if let Some(known) = choice.as_constant() {
            return sources[usize::from(known as u16 / lanes) % sources.len()].lane(known as u16 % lanes);
        }
        let choice = choice.to(Type::I32);
        let within = choice & i64::from(lanes - 1);
        let take = |source: Term<'e>| emitter.push(Op::ExtractElement, source.ty().scalar(), &[source, within]);
        match *sources {
            [first, second] => take(first).unless((choice & i64::from(lanes)).ne(0), take(second)),
            _ => take(sources[0]),
        }
    })
}

/// Each item copies its share at once, so an event needs no state. The stride applies to the global side.
pub(crate) fn group_copy<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    let (emitter, args) = (call.emitter, call.args);
    let (to, from, count) = (args[0], args[1], args[2]);
    let element = call.varying.scalar.by(call.varying.lanes.next_power_of_two()).ir();
    let first = work_item::local_linear_id(emitter, count.ty());
    emitter.for_each(first, count, work_item::group_size(emitter, count.ty()), &|index| {
        let strided = if args.len() == 5 { index * args[3] } else { index };
        let is_gather = to.ty() == Type::Ptr(AddressSpace::Local);
        let (to_index, from_index) = if is_gather { (index, strided) } else { (strided, index) };
        call.store(to.element(element, to_index), call.load(from.element(element, from_index), element));
    });
    args[args.len() - 1]
}

pub(crate) fn wait_for_copies<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    group::barrier_at(call.emitter, Scope::WorkGroup, None)
}

/// Both fences are valid for any pointer, so they serve where the space is not known.
pub(crate) fn fence_for<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    call.emitter.i32(match call.args[0].ty() {
        Type::Ptr(AddressSpace::Local) => 1,
        Type::Ptr(AddressSpace::Generic) => 3,
        _ => 2,
    })
}

/// `memcpy`, `memmove` or `memset`.
pub(crate) fn bulk<'e>(call: &Call<'_, 'e>, intrinsic: Intrinsic) -> Term<'e> {
    let source = if intrinsic == Intrinsic::MemSet { call.args[1].to(Type::I8) } else { call.args[1] };
    let align = call.emitter.i32(Align::BYTE.bytes() as i64);
    call.emitter.intrinsic(intrinsic, Type::Void, &[call.args[0], source, call.args[2], align])
}

/// Copies in a loop of loads and stores, which can be volatile where the IR's own copies cannot.
pub fn copy_by_pieces<'e>([(to, write), (from, read)]: [(Term<'e>, Access); 2], bytes: Term<'e>) {
    let align = write.align.min(read.align).min(Align::of(4)).at_offset(bytes.as_constant().unwrap_or(1));
    let piece = Type::Int(8 * align.bytes() as u16);
    let count = bytes.unsigned() >> i64::from(align.bytes().ilog2());
    bytes.emitter.for_each(count.zero(), count, count.constant(1), &|index| {
        let value = from.element(piece, index).load(piece, Access { align, ..read });
        to.element(piece, index).store(value, Access { align, ..write });
    });
}

fn nontemporal(call: &Call<'_, '_>, ty: Type) -> Access {
    Access { nontemporal: true, ..Access::plain(call.align_of(ty)) }
}

pub(crate) fn nontemporal_load<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    call.args[0].load(call.result, nontemporal(call, call.result))
}

pub(crate) fn nontemporal_store<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    let value = call.args[0];
    call.args[1].store(value, nontemporal(call, value.ty()))
}
