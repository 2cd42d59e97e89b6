//! Conversions between numbers, with rounding and saturation.

use ir::{Builder, Flags, Intrinsic, Type, Value, bit_mask};

use super::Call;
use super::float::precision;
use crate::lookup::Rounding;
use crate::{Emitter, Number, Scalar, Term};

/// C's conversion between numbers. A scalar fills a vector.
pub fn convert(builder: &mut Builder<'_>, value: Value, from: Number, to: Number) -> Value {
    let lanewise = to.scalar.by(from.lanes);
    let converted = match from.cast_to(lanewise) {
        None => value,
        Some(_) if to.scalar == Scalar::Bool => Emitter::with(builder, Flags::empty(), |emitter| {
            let term = emitter.term(value);
            if from.scalar.is_float() { term.ne(0.0).value } else { term.ne(0).value }
        }),
        Some(_) if !from.scalar.is_float() && !to.scalar.is_float() => {
            builder.resize(value, lanewise.ir(), from.scalar.is_signed())
        }
        Some(op) => builder.cast(op, value, lanewise.ir()),
    };
    if from.lanes == to.lanes { converted } else { builder.splat(converted, to.lanes.into()) }
}

pub(crate) fn explicit<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    let signed = call.modifiers.named.is_some_and(|named| named.scalar.is_signed());
    round_and_convert(call.args[0], call.result, signed, call.modifiers.saturates, call.modifiers.rounding)
}

pub(crate) fn to_half<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    to_float(call.args[0], Type::Half, call.modifiers.rounding)
}

pub(crate) fn round_and_convert(
    x: Term<'_>,
    to: Type,
    signed: bool,
    saturates: bool,
    rounding: Option<Rounding>,
) -> Term<'_> {
    if to.is_float() {
        return to_float(x, to, rounding);
    }
    if !x.ty().is_float() {
        return if saturates { clamp_integer(x, to.bits(), signed).to(to) } else { x.to(to) };
    }
    let whole = match rounding {
        Some(Rounding::Nearest) => x.apply(Intrinsic::Rint),
        Some(Rounding::Up) => x.apply(Intrinsic::Ceil),
        Some(Rounding::Down) => x.apply(Intrinsic::Floor),
        Some(Rounding::TowardZero) | None => x,
    };
    if saturates { saturate_float(whole, to, signed) } else { whole.with_sign(signed).to(to) }
}

/// How many bits the largest integer of a type has.
fn magnitude_bits(bits: u32, signed: bool) -> u32 {
    bits - u32::from(signed)
}

/// The first number that is too large for an integer type.
fn limit(bits: u32, signed: bool) -> f64 {
    f64::from_bits(u64::from(1023 + magnitude_bits(bits, signed).min(1024)) << 52)
}

fn clamp_integer(mut x: Term<'_>, bits: u32, signed: bool) -> Term<'_> {
    let (from, to) = (magnitude_bits(x.ty().bits(), x.is_signed), magnitude_bits(bits, signed));
    let largest = bit_mask(to) as i64;
    if x.is_signed && (!signed || to < from) {
        x = x.max(if signed { !largest } else { 0 });
    }
    if to < from { x.min(largest) } else { x }
}

/// Truncates a float to the nearest integer that the type holds. NaN gives 0.
fn saturate_float(x: Term<'_>, to: Type, signed: bool) -> Term<'_> {
    let (x, above) = (x.with_sign(signed), limit(to.bits(), signed));
    let least = if signed { -above } else { 0.0 };
    let saturated = if to.bits() < precision(x.ty()) {
        x.max(least).min(above - 1.0).to(to)
    } else {
        let truncated = x.to(to);
        let largest = truncated.largest();
        let is_low = if signed { x.le(least) } else { !x.gt(least) };
        truncated.unless(x.ge(above), largest).unless(is_low, !largest)
    };
    if signed { saturated.unless(x.is_nan(), 0) } else { saturated }
}

/// Rounds to nearest, and steps to the neighbour if that went the wrong way.
fn to_float(x: Term<'_>, to: Type, rounding: Option<Rounding>) -> Term<'_> {
    let (from, nearest) = (x.ty(), x.to(to));
    let is_exact = if from.is_float() { from.bits() <= to.bits() } else { from.bits() <= precision(to) };
    let Some(rounding) = rounding.filter(|&rounding| rounding != Rounding::Nearest && !is_exact) else {
        return nearest;
    };
    let (is_above, is_below) = if from.is_float() {
        let back = nearest.to(from);
        (back.gt(x), back.lt(x))
    } else {
        let back = saturate_float(nearest, from, x.is_signed);
        let overflowed = nearest.ge(limit(from.bits(), x.is_signed));
        (back.gt(x) | overflowed, back.lt(x) | nearest.eq(f64::NEG_INFINITY))
    };
    let (bits, is_negative) = (nearest.bits(), nearest.sign_bit());
    let upward = is_negative.select(bits.constant(-1), 1);
    let stepped = match rounding {
        Rounding::Up => bits.unless(is_below, bits + upward),
        Rounding::Down => bits.unless(is_above, bits - upward),
        _ => bits.unless(is_negative & is_below | !is_negative & is_above, bits - 1),
    };
    stepped.bitcast(nearest.ty())
}

/// The same bits as another type of the same size, where three lanes count as four.
pub(crate) fn reinterpret(x: Term<'_>, to: Type) -> Term<'_> {
    let (emitter, from) = (x.emitter, x.ty());
    if from.lanes() == to.lanes() {
        return x.bitcast(to);
    }
    let first_lanes =
        |vector: Value, mask: &[Option<u32>]| emitter.term(emitter.builder().shuffle(vector, vector, mask));
    let whole = if from.lanes() == 3 { first_lanes(x.value, &[Some(0), Some(1), Some(2), Some(2)]) } else { x };
    if to.lanes() != 3 {
        return whole.bitcast(to);
    }
    first_lanes(whole.bitcast(to.scalar().by(4)).value, &[Some(0), Some(1), Some(2)])
}
