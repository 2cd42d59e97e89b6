//! LLVM's intrinsics that build or rearrange vectors of a fixed length, lane by lane.

use ir::{Op, Operands, Type};

use super::formula::constant;
use crate::Term;
use crate::lower::Call;

/// A vector of this type, even where it has one lane.
fn build<'e>(call: &Call<'_, 'e>, ty: Type, lane: &dyn Fn(u16) -> Term<'e>) -> Term<'e> {
    if !ty.is_vector() {
        return lane(0);
    }
    let lanes: Operands = (0..ty.lanes()).map(|index| lane(index).value).collect();
    let vector = call.emitter.builder().compose(ty, &lanes);
    call.emitter.term(vector)
}

/// A lane of a vector, or zero beyond its end, where LLVM gives poison.
fn lane_or_zero(vector: Term<'_>, index: u64) -> Term<'_> {
    if index < vector.ty().lanes().into() { vector.lane(index as u16) } else { vector.lane(0).zero() }
}

pub(super) fn steps<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    build(call, call.result, &|index| call.emitter.int(call.result.scalar(), index.into()))
}

/// How many lanes, from the first on, are zero.
pub(super) fn count_leading_zero_lanes<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    let lanes = call.args[0].ty().lanes();
    let all = call.emitter.int(call.result, lanes.into());
    (0..lanes).rev().fold(all, |count, index| count.unless(call.args[0].lane(index).ne(0), i64::from(index)))
}

/// Lane i says whether `base + i` is below `count`, with no wrapping.
pub(super) fn active_lanes<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    let base = call.args[0];
    let count = call.args[1].to(base.ty());
    let left = base.lt(count).select(count - base, 0);
    build(call, call.result, &|index| left.gt(i64::from(index)).to(call.result.scalar()))
}

/// A window on two vectors that stand side by side. A negative start counts back from the end of the first.
pub(super) fn splice<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    window(call, (constant(call, 2) as i32).rem_euclid(call.result.lanes().into()) as u16)
}

/// The window starts this many lanes into the first vector.
pub(super) fn splice_left<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    window(call, constant(call, 2).min(call.result.lanes().into()) as u16)
}

/// The window starts this many lanes before the second vector.
pub(super) fn splice_right<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    window(call, u64::from(call.result.lanes()).saturating_sub(constant(call, 2)) as u16)
}

fn window<'e>(call: &Call<'_, 'e>, start: u16) -> Term<'e> {
    let lanes = call.result.lanes();
    build(call, call.result, &|index| call.args[usize::from(start + index >= lanes)].lane((start + index) % lanes))
}

pub(super) fn extract<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    build(call, call.result, &|index| lane_or_zero(call.args[0], constant(call, 1).saturating_add(index.into())))
}

pub(super) fn insert<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    let (whole, part) = (call.args[0], call.args[1]);
    build(call, call.result, &|index| match u64::from(index).checked_sub(constant(call, 2)) {
        Some(within) if within < part.ty().lanes().into() => part.lane(within as u16),
        _ => whole.lane(index),
    })
}

pub(super) fn interleave<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    build(call, call.result, &|index| call.args[usize::from(index % 2)].lane(index / 2))
}

/// The even lanes, and the odd ones.
pub(super) fn deinterleave<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    let half = call.types.member(call.result, 0).0;
    let halves = [0, 1].map(|first| build(call, half, &|index| call.args[0].lane(2 * index + first)));
    call.emitter.push(Op::Compose, call.result, &halves)
}

/// Moves the chosen lanes to the front. The third operand fills the rest.
pub(super) fn compress<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    let (values, mask) = (call.args[0], call.args[1]);
    let mut packed = call.args[2];
    let mut next = call.emitter.i32(0);
    for index in 0..values.ty().lanes() {
        let with_lane = call.emitter.push(Op::InsertElement, packed.ty(), &[packed, values.lane(index), next]);
        packed = mask.lane(index).select(with_lane, packed);
        next = next + mask.lane(index).unsigned().to(Type::I32);
    }
    packed
}

pub(super) fn last_active<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    let (values, mask) = (call.args[0], call.args[1]);
    (0..values.ty().lanes()).fold(call.args[2], |last, index| last.unless(mask.lane(index), values.lane(index)))
}
