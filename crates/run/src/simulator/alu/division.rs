//! The helpers for exact division and for the range reduction of sines.

use super::{Inputs, Number, Output};

/// The fraction of 2/pi, highest word first.
const TWO_OVER_PI: [u64; 19] = [
    0xa2f9836e4e441529,
    0xfc2757d1f534ddc0,
    0xdb6295993c439041,
    0xfe5163abdebbc561,
    0xb7246e3a424dd2e0,
    0x06492eea09d1921c,
    0xfe1deb1cb129a73e,
    0xe88235f52ebb4484,
    0xe99c7026b45f7e41,
    0x3991d639835339f4,
    0x9c845f8bbdf9283b,
    0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f,
    0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea,
    0x6bfb5fb11f8d5d08,
    0x56033046fc7b6bab,
];

/// The biased exponent field.
fn exponent(bits: i128, ty: Number) -> i32 {
    (if ty.bits() == 32 { bits >> 23 & 0xff } else { bits >> 52 & 0x7ff }) as i32
}

/// The power of two by which operands are scaled.
fn step(ty: Number) -> i32 {
    2 * ty.bits() as i32
}

/// Scales the denominator or numerator so that no step of the iteration meets a subnormal. The flag says
/// that the quotient needs scaling back.
pub(super) fn scale(inputs: &Inputs) -> Output {
    let ([own, denominator, numerator, _], ty) = (inputs.values, inputs.source);
    let (huge_gap, tiny_exponent) = if ty.bits() == 32 { (96, 23) } else { (768, 53) };
    let is_subnormal = |value: f64| value.abs() < ty.ir_type().least_normal();
    let if_own = |other: f64, power: i32| if own.float == other { power } else { 0 };
    let (power, flag) = match (is_subnormal(1.0 / denominator.float), is_subnormal(numerator.float / denominator.float))
    {
        _ if numerator.float == 0.0 || denominator.float == 0.0 => return Output::Flagged(f64::NAN, false),
        _ if exponent(numerator.int, ty) - exponent(denominator.int, ty) >= huge_gap => {
            (if_own(denominator.float, 1), true)
        }
        _ if is_subnormal(denominator.float) => (1, false),
        (true, true) => (if_own(denominator.float, -1), true),
        (true, false) => (-1, false),
        (false, true) => (if_own(numerator.float, 1), true),
        _ => ((exponent(numerator.int, ty) <= tiny_exponent).into(), false),
    };
    Output::Flagged(libm::scalbn(own.float, power * step(ty)), flag)
}

/// A fused multiply-add that undoes `scale` where VCC says so.
pub(super) fn fused_and_scaled(inputs: &Inputs) -> Output {
    let [a, b, c, flag] = inputs.values;
    let power = if c.float.abs() >= 2.0 { step(inputs.source) } else { -step(inputs.source) };
    if flag.int == 0 {
        return super::table::fused(inputs);
    }
    // The hardware rounds once, after scaling. Here the sum is rounded first, so its error must settle any tie that
    // this makes. `c` is a quotient and the product is its small correction, so the subtraction is exact.
    let sum = libm::fma(a.float, b.float, c.float);
    let error = libm::fma(a.float, b.float, c.float - sum);
    let rounded = |value: f64| inputs.source.round(libm::scalbn(value, power));
    let nearest = rounded(sum);
    let dropped = sum - libm::scalbn(nearest, -power);
    let other = rounded(sum + dropped);
    let is_tie = dropped != 0.0 && dropped.is_finite() && libm::scalbn(other, -power) - sum == dropped;
    let is_past_tie = is_tie && error != 0.0 && error.signum() == dropped.signum();
    Output::Float(if is_past_tie { other } else { nearest })
}

/// Gives the quotient its sign, and the special cases their values.
pub(super) fn fix_up(quotient: f64, denominator: f64, numerator: f64) -> f64 {
    let is_special = |value: f64| value == 0.0 || !value.is_finite();
    let exact = numerator / denominator;
    if is_special(denominator) || is_special(numerator) || exact == 0.0 {
        exact
    } else if quotient.is_nan() {
        if exact.abs() < 1.0 { 0.0 } else { f64::INFINITY }.copysign(exact)
    } else {
        quotient.copysign(exact)
    }
}

/// 53 bits of 2/pi, from where they start to matter for this argument.
pub(super) fn trig_preop(inputs: &Inputs) -> Output {
    let field = exponent(inputs.values[0].int, Number::Float(64));
    let shift = (inputs.values[1].int & 31) as i32 * 53 + (field - 1077).max(0);
    let bit = |index: i32| {
        TWO_OVER_PI.get(index as usize / 64).filter(|_| index <= 1200).map_or(0, |word| word >> (63 - index % 64) & 1)
    };
    let segment = (shift..shift + 53).fold(0, |segment, index| segment << 1 | bit(index));
    Output::Float(libm::scalbn(segment as f64, -53 - shift + if field >= 1968 { 128 } else { 0 }))
}
