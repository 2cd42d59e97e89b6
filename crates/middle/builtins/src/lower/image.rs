//! Reading, writing and measuring images. Texels of `half` go through `float`.

use ir::{Intrinsic, Type};

use super::Call;
use crate::{Scalar, Term};

fn widened(texel: Type) -> Type {
    if texel.is_float() { texel.with_scalar(Type::Float) } else { texel }
}

fn is_signed<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    call.emitter.i32((call.varying.scalar == Scalar::Int).into())
}

pub(crate) fn read<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    let intrinsic = if call.args.len() == 3 { Intrinsic::ImageSample } else { Intrinsic::ImageRead };
    call.emitter.intrinsic(intrinsic, widened(call.result), &[call.args, &[is_signed(call)]].concat()).to(call.result)
}

pub(crate) fn write<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    let texel = call.args[2].to(widened(call.args[2].ty()));
    call.emitter.intrinsic(Intrinsic::ImageWrite, Type::Void, &[call.args[0], call.args[1], texel, is_signed(call)])
}

pub(crate) fn size(image: Term<'_>, axis: i64) -> Term<'_> {
    image.emitter.intrinsic(Intrinsic::ImageSize, Type::I32, &[image, image.emitter.i32(axis)])
}

pub(crate) fn dimensions<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    let axis = |axis| if axis == 3 { call.emitter.i32(0) } else { size(call.args[0], i64::from(axis)) };
    call.emitter.vector(call.result.lanes(), &axis)
}
