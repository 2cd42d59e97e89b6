//! SPIR-V's image instructions. Their texels may have any width and fewer than four channels, unlike OpenCL C's.
//!
//! Mipmaps and multisampling have no meaning in the IR, so a call that needs them stays a call.

use ir::{Builder, Flags, Func, Function, ImageAccess, ImageType, Intrinsic, Op, Rewrite, Type, Value};

use crate::lower::image::size;
use crate::signature::coordinate_lanes;
use crate::{Emitter, Number, Term, ValueType};

// Bits of the mask of image operands.
const LEVEL: u64 = 0x2;
const SIGN_EXTEND: u64 = 0x1000;
const ZERO_EXTEND: u64 = 0x2000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ImageInstruction {
    /// Pairs an image with a sampler, for `Sample`.
    Pair,
    /// These three say whether the function's name makes the texel signed.
    Sample(bool),
    Read(bool),
    Write(bool),
    Size,
    /// With the `CLK_` constant that SPIR-V numbers 0.
    Query(Intrinsic, i64),
}

impl ImageInstruction {
    /// `result` is the type in the name, if any.
    pub(super) fn named(name: &str, result: &str, params: &[ValueType]) -> Option<ImageInstruction> {
        let reads_signed = Number::from_name(result).is_some_and(|texel| texel.scalar.is_signed());
        Some(match name {
            "SampledImage" => Self::Pair,
            "ImageSampleExplicitLod" => Self::Sample(reads_signed),
            "ImageRead" => Self::Read(reads_signed),
            "ImageWrite" => {
                Self::Write(matches!(params, [_, _, ValueType::Number(texel), ..] if texel.scalar.is_signed()))
            }
            "ImageQuerySize" | "ImageQuerySizeLod" => Self::Size,
            "ImageQueryFormat" => Self::Query(Intrinsic::ImageFormat, 0x10d0),
            "ImageQueryOrder" => Self::Query(Intrinsic::ImageOrder, 0x10b0),
            _ => return None,
        })
    }

    /// Gives nothing if the types do not fit, and otherwise the result if there is one.
    pub(super) fn lower(
        self,
        builder: &mut Builder<'_>,
        inst: Value,
        is_pairing: &dyn Fn(Func) -> bool,
    ) -> Option<Option<Value>> {
        let (mut args, result) = (builder.copy_args(inst), builder.ty(inst));
        if let Self::Sample(_) = self {
            let pair =
                *args.first().filter(|&&pair| matches!(builder.op(pair), Op::Call(callee) if is_pairing(callee)))?;
            let &[image, sampler] = builder.args(pair) else { return None };
            args[0] = image;
            args.insert(1, Some(sampler).filter(|&sampler| builder.ty(sampler) == Type::Sampler)?);
        }
        let Type::Image(image @ ImageType { multisampled: false, .. }) = builder.ty(*args.first()?) else {
            return None;
        };
        Emitter::with(builder, Flags::empty(), |emitter| {
            let args: Vec<Term<'_>> = args.iter().map(|&arg| emitter.term(arg)).collect();
            let value = match (self, &args[..]) {
                (Self::Sample(signed), [_, _, at, operands @ ..]) => {
                    read(image, &args[..2], *at, is_signed(signed, operands)?, result)?
                }
                (Self::Read(signed), [_, at, operands @ ..]) if at.ty().is_int() => {
                    read(image, &args[..1], *at, is_signed(signed, operands)?, result)?
                }
                (Self::Write(signed), &[handle, at, texel, ref operands @ ..]) if result == Type::Void => {
                    return write(image, [handle, at, texel.with_sign(is_signed(signed, operands)?)]).map(|_| None);
                }
                (Self::Size, [handle, level @ ..]) if level.iter().all(is_zero) => sizes(image, *handle, result)?,
                (Self::Query(intrinsic, first), [_]) if result == Type::I32 => {
                    emitter.intrinsic(intrinsic, result, &args) - first
                }
                _ => return None,
            };
            Some(Some(value.value))
        })
    }
}

/// Removes the pairs whose sampling has been lowered.
pub(super) fn remove_unused_pairs(func: &mut Function, is_pairing: &dyn Fn(Func) -> bool) {
    let is_pair = |func: &Function, inst| matches!(func.op(inst), Op::Call(callee) if is_pairing(callee));
    if !func.all_insts().any(|inst| is_pair(func, inst)) {
        return;
    }
    let mut is_used = ir::SecondaryMap::<Value, bool>::new();
    func.all_insts().flat_map(|inst| func.args(inst)).for_each(|&arg| is_used[arg] = true);
    func.rewrite(
        |builder, inst| if is_pair(builder, inst) && !is_used[inst] { Rewrite::Remove } else { Rewrite::Keep },
    );
}

fn is_zero(level: &Term<'_>) -> bool {
    level.as_constant() == Some(0)
}

/// The image operands override the name. Gives nothing for operands that ask for more than a sign.
fn is_signed(by_name: bool, operands: &[Term<'_>]) -> Option<bool> {
    let Some((mask, levels)) = operands.split_first() else { return Some(by_name) };
    let mask = mask.as_constant().filter(|mask| mask & !(LEVEL | SIGN_EXTEND | ZERO_EXTEND) == 0)?;
    levels.iter().all(is_zero).then_some(mask & SIGN_EXTEND != 0 || by_name && mask & ZERO_EXTEND == 0)
}

/// The first lanes of a number, with zeros for those that it lacks.
fn with_lanes(number: Term<'_>, lanes: u16) -> Term<'_> {
    if number.ty().lanes() == lanes {
        return number;
    }
    number
        .emitter
        .vector(lanes, &|index| if index < number.ty().lanes() { number.lane(index) } else { number.lane(0).zero() })
}

/// The type in which the intrinsics hold a texel of this type.
fn whole_texel(image: ImageType, texel: Type) -> Option<Type> {
    match texel.scalar() {
        Type::Half | Type::Float if image.depth => Some(Type::Float),
        Type::Half | Type::Float => Some(Type::Float.by(4)),
        Type::Int(8..=32) if !image.depth => Some(Type::I32.by(4)),
        _ => None,
    }
}

fn coordinates(image: ImageType, at: Term<'_>) -> Option<Term<'_>> {
    matches!(at.ty().scalar(), Type::I32 | Type::Float).then(|| with_lanes(at, coordinate_lanes(image).into()))
}

/// `handles` are the image, and the sampler if there is one.
fn read<'e>(image: ImageType, handles: &[Term<'e>], at: Term<'e>, is_signed: bool, result: Type) -> Option<Term<'e>> {
    let whole = whole_texel(image, result).filter(|_| image.access != ImageAccess::Write)?;
    let intrinsic = if handles.len() == 2 { Intrinsic::ImageSample } else { Intrinsic::ImageRead };
    let args = [handles, &[coordinates(image, at)?, at.emitter.i32((is_signed && result.is_int()).into())]].concat();
    Some(with_lanes(at.emitter.intrinsic(intrinsic, whole, &args), result.lanes()).to(result))
}

fn write<'e>(image: ImageType, [handle, at, texel]: [Term<'e>; 3]) -> Option<Term<'e>> {
    let whole = whole_texel(image, texel.ty()).filter(|_| image.access != ImageAccess::Read && at.ty().is_int())?;
    let (at, is_signed) = (coordinates(image, at)?, at.emitter.i32((texel.is_signed && whole.is_int()).into()));
    let texel = with_lanes(texel.to(whole), whole.lanes());
    Some(at.emitter.intrinsic(Intrinsic::ImageWrite, Type::Void, &[handle, at, texel, is_signed]))
}

/// One for each dimension, and then the number of layers.
fn sizes(image: ImageType, handle: Term<'_>, result: Type) -> Option<Term<'_>> {
    let dimensions = image.coordinates() - u16::from(image.arrayed);
    let fits = result.is_int() && result.lanes() == image.coordinates();
    let along = |axis: u16| size(handle, if axis < dimensions { axis.into() } else { 3 });
    fits.then(|| handle.emitter.vector(result.lanes(), &along).to(result))
}
