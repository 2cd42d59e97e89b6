//! Where a work-item is.

use ir::{Intrinsic, Type};

use super::Call;
use crate::{Emitter, Term};

pub(crate) fn along<'e>(emitter: &'e Emitter<'e>, intrinsic: Intrinsic, axis: i64, ty: Type) -> Term<'e> {
    emitter.intrinsic(intrinsic, ty, &[emitter.i32(axis)])
}

/// Beyond the third dimension, sizes are 1 and ids are 0.
pub(crate) fn position(intrinsic: Intrinsic, dimension: Term<'_>, ty: Type) -> Term<'_> {
    let emitter = dimension.emitter;
    let is_size = matches!(
        intrinsic,
        Intrinsic::GlobalSize | Intrinsic::LocalSize | Intrinsic::EnqueuedLocalSize | Intrinsic::GroupCount
    );
    let beyond = || emitter.int(ty, is_size.into());
    match dimension.as_constant() {
        Some(axis @ 0..3) => along(emitter, intrinsic, axis as i64, ty),
        Some(_) => beyond(),
        None => {
            (0..3).fold(beyond(), |rest, axis| rest.unless(dimension.eq(axis), along(emitter, intrinsic, axis, ty)))
        }
    }
}

/// Numbers a point of a grid, with the first dimension running fastest.
pub(crate) fn linear<'e>(point: &[Term<'e>], size: Intrinsic) -> Term<'e> {
    let last = point.len() - 1;
    let step = |id: Term<'e>, axis: usize| id * along(id.emitter, size, axis as i64, id.ty()) + point[axis];
    (0..last).rev().fold(point[last], step)
}

pub(crate) fn local_linear_id<'e>(emitter: &'e Emitter<'e>, ty: Type) -> Term<'e> {
    linear(&[0, 1, 2].map(|axis| along(emitter, Intrinsic::LocalId, axis, ty)), Intrinsic::LocalSize)
}

pub(crate) fn global_linear_id<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    let get = |intrinsic, axis| along(call.emitter, intrinsic, axis, call.result);
    linear(
        &[0, 1, 2].map(|axis| get(Intrinsic::GlobalId, axis) - get(Intrinsic::GlobalOffset, axis)),
        Intrinsic::GlobalSize,
    )
}

/// How many items the work-group has.
pub(crate) fn group_size<'e>(emitter: &'e Emitter<'e>, ty: Type) -> Term<'e> {
    let [x, y, z] = [0, 1, 2].map(|axis| along(emitter, Intrinsic::LocalSize, axis, ty));
    x * y * z
}
