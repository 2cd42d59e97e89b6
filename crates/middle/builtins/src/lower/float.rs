//! Maths and common functions that are short formulas over the intrinsics.

use ir::{Flags, Intrinsic, Type};

use super::Call;
use crate::Term;

/// The bits of a float's significand, with the hidden one.
pub(crate) fn precision(ty: Type) -> u32 {
    match ty.scalar() {
        Type::Half => 11,
        Type::Float => 24,
        _ => 53,
    }
}

pub(crate) fn exponent(x: Term<'_>) -> Term<'_> {
    x.emitter.intrinsic(Intrinsic::Exponent, x.ty().with_scalar(Type::I32), &[x]).signed()
}

pub(crate) fn fract<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    let x = call.args[0];
    let whole = x.apply(Intrinsic::Floor);
    let below_one = x.ty().decode_float(x.ty().encode_float(1.0) - 1);
    let fraction = (x - whole).min(below_one).unless(x.is_nan(), x).unless(x.is_infinite(), 0.0);
    // Zeros and infinities pass their sign on.
    call.also(whole, fraction.unless(x.eq(0.0) | x.is_infinite(), x.constant(0.0).copy_sign(x)))
}

/// What truncating takes away, with the number's sign.
pub(crate) fn fraction(x: Term<'_>) -> Term<'_> {
    (x - x.apply(Intrinsic::Trunc)).unless(x.is_infinite(), 0.0).copy_sign(x)
}

pub(crate) fn remquo<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    let (x, y) = (call.args[0], call.args[1]);
    let quotient = call.emitter.intrinsic(Intrinsic::Quotient, x.ty().with_scalar(Type::I32), &[x, y]);
    call.also(quotient, x.call(Intrinsic::Remainder, &[y]))
}

pub(crate) fn ilogb(x: Term<'_>) -> Term<'_> {
    (exponent(x) - 1).unless(x.eq(0.0), i64::from(i32::MIN)).unless(!x.abs().lt(f64::INFINITY), i64::from(i32::MAX))
}

pub(crate) fn logb(x: Term<'_>) -> Term<'_> {
    let magnitude = x.abs();
    magnitude.lt(f64::INFINITY).select((exponent(x) - 1).to(x.ty()), magnitude).unless(x.eq(0.0), f64::NEG_INFINITY)
}

/// Gamma is negative between an odd negative integer and the next integer up. Its poles have no sign.
pub(crate) fn gamma_sign(x: Term<'_>) -> Term<'_> {
    let whole = x.apply(Intrinsic::Floor);
    let is_odd = (whole * 0.5).apply(Intrinsic::Floor).ne(whole * 0.5);
    let one = x.emitter.int(x.ty().with_scalar(Type::I32), 1);
    one.unless(x.lt(0.0) & is_odd, -1).unless(x.le(0.0) & whole.eq(x) | x.is_nan(), 0)
}

pub(crate) fn nan<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    (call.args[0] | call.result.encode_float(f64::NAN) as i64).bitcast(call.result)
}

pub(crate) fn is_normal(x: Term<'_>) -> Term<'_> {
    let magnitude = x.abs();
    magnitude.ge(x.ty().least_normal()) & magnitude.lt(f64::INFINITY)
}

pub(crate) fn sign(x: Term<'_>) -> Term<'_> {
    x.eq(0.0).select(x.constant(0.0), 1.0).copy_sign(x).unless(x.is_nan(), 0.0)
}

pub(crate) fn smoothstep<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    let (low, high, x) = (call.args[0], call.args[1], call.args[2]);
    let t = call.relaxed((x - low) / (high - low)).max(0.0).min(1.0);
    t * t * t.mul_add(-2.0, 3.0)
}

pub(crate) fn half_quotient<'e>(x: Term<'e>, y: Term<'e>) -> Term<'e> {
    (x / y).flagged(Flags::HALF_ACCURACY | Flags::OPENCL_ACCURACY)
}

pub(crate) fn approximate_quotient<'e>(x: Term<'e>, y: Term<'e>) -> Term<'e> {
    (x / y).flagged(Flags::APPROXIMATE | Flags::ALLOW_RECIPROCAL)
}

pub(crate) fn approximate_reciprocal(x: Term<'_>) -> Term<'_> {
    approximate_quotient(x.constant(1.0), x)
}
