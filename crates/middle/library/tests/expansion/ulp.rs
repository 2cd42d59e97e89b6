//! Holds each function to its limit in the OpenCL C specification.
//!
//! The reference is pxfm's, correctly rounded to `double`, with the special values put right where it
//! departs from the specification; powers and `hypot` are the platform's. For a `double` result the limit
//! is tightened by the reference's own half ULP.

use ir::Intrinsic::{self, *};
use ir::{Flags, Op, Type};

use crate::machine::{Machine, Target};
use crate::{Random, samples};

type Reference = fn(f64, f64) -> f64;

const LIMITS: &[(Intrinsic, f64, Reference)] = &[
    (Rsqrt, 2.0, |x, _| pxfm::f_rsqrt(x)),
    (Cbrt, 2.0, |x, _| pxfm::f_cbrt(x)),
    (Hypot, 4.0, f64::hypot),
    (Exp, 3.0, |x, _| pxfm::f_exp(x)),
    (Exp2, 3.0, |x, _| pxfm::f_exp2(x)),
    (Exp10, 3.0, |x, _| 10f64.powf(x)),
    (Expm1, 3.0, |x, _| pxfm::f_expm1(x)),
    (Log, 3.0, |x, _| pxfm::f_log(x)),
    (Log2, 3.0, |x, _| pxfm::f_log2(x)),
    (Log10, 3.0, |x, _| pxfm::f_log10(x)),
    (Log1p, 2.0, |x, _| pxfm::f_log1p(x)),
    (Pow, 16.0, f64::powf),
    (Pown, 16.0, f64::powf),
    (Powr, 16.0, powr),
    (Rootn, 16.0, rootn),
    (Sin, 4.0, |x, _| pxfm::f_sin(x)),
    (Cos, 4.0, |x, _| pxfm::f_cos(x)),
    (Tan, 5.0, |x, _| pxfm::f_tan(x)),
    (Sinpi, 4.0, |x, _| pxfm::f_sinpi(x)),
    (Cospi, 4.0, |x, _| pxfm::f_cospi(x)),
    (Tanpi, 6.0, tanpi),
    (Asin, 4.0, |x, _| pxfm::f_asin(x)),
    (Acos, 4.0, |x, _| pxfm::f_acos(x)),
    (Atan, 5.0, |x, _| pxfm::f_atan(x)),
    (Atan2, 6.0, |y, x| pxfm::f_atan2(y, x).copysign(y)),
    (Asinpi, 5.0, |x, _| pxfm::f_asinpi(x)),
    (Acospi, 5.0, |x, _| pxfm::f_acospi(x)),
    (Atanpi, 5.0, |x, _| pxfm::f_atanpi(x)),
    (Atan2pi, 6.0, pxfm::f_atan2pi),
    (Sinh, 4.0, |x, _| pxfm::f_sinh(x).copysign(x)),
    (Cosh, 4.0, |x, _| pxfm::f_cosh(x)),
    (Tanh, 5.0, |x, _| pxfm::f_tanh(x)),
    (Asinh, 4.0, |x, _| pxfm::f_asinh(x)),
    (Acosh, 4.0, |x, _| pxfm::f_acosh(x)),
    (Atanh, 5.0, |x, _| pxfm::f_atanh(x)),
    (Erf, 16.0, |x, _| pxfm::f_erf(x)),
    (Erfc, 16.0, |x, _| pxfm::f_erfc(x)),
    (Tgamma, 16.0, |x, _| pxfm::f_tgamma(x).copysign(if x < 0.0 { pxfm::f_sinpi(x) } else { x })),
    // OpenCL sets no limit. Below 1, this one counts in the ULP of 1.
    (Lgamma, 16.0, |x, _| if x > 1e200 { x * (x.ln() - 1.0) } else { pxfm::f_lgamma(x) }),
];

/// At zeros and poles the sign is that of the sine over the cosine, whose own zeros are positive.
fn tanpi(x: f64, _: f64) -> f64 {
    if (2.0 * x).fract() == 0.0 { pxfm::f_sinpi(x) / (pxfm::f_cospi(x) + 0.0) } else { pxfm::f_tanpi(x) }
}

fn powr(x: f64, y: f64) -> f64 {
    if x < 0.0 || (y * x.abs().ln()).is_nan() { f64::NAN } else { x.abs().powf(y) }
}

/// Corrects the power for the rounding of 1 / n.
fn rootn(x: f64, n: f64) -> f64 {
    let (is_odd, power) = (n % 2.0 != 0.0, x.abs().powf(1.0 / n));
    let correction = power * (x.abs().ln() * (1.0 / n).mul_add(-n, 1.0) / n);
    let magnitude = if correction.is_finite() { power + correction } else { power };
    match is_odd {
        true => magnitude.copysign(x),
        false if n == 0.0 || x < 0.0 => f64::NAN,
        false => magnitude,
    }
}

fn ulps(actual: f64, expected: f64, ty: Type, least: f64) -> f64 {
    let rounded = ty.decode_float(ty.encode_float(expected));
    if actual.to_bits() == rounded.to_bits() || actual.is_nan() && expected.is_nan() {
        return 0.0;
    }
    if !expected.is_finite()
        || actual.is_nan()
        || actual.is_sign_negative() != expected.is_sign_negative() && least == 0.0
    {
        return f64::INFINITY;
    }
    let largest = ty.encode_float(f64::INFINITY) - 1;
    let below = ty.encode_float(expected.abs().max(least)).clamp(1, largest);
    let ulp = ty.decode_float(below) - ty.decode_float(below - 1);
    let finite = |x: f64| x.clamp(-ty.decode_float(largest), ty.decode_float(largest));
    let is_power = below.trailing_zeros() >= ty.bits() * 5 / 8 && expected.abs() >= ty.decode_float(below);
    (finite(actual) - finite(expected)).abs() / if is_power { 2.0 * ulp } else { ulp }
}

/// The worst error, and a line about it.
fn measure(intrinsic: Intrinsic, reference: Reference, ty: Type, target: Target, flags: Flags) -> (f64, String) {
    let params: Vec<Type> =
        intrinsic.signature().bytes().skip(2).map(|letter| if letter == b'n' { Type::I32 } else { ty }).collect();
    let (machine, mut random) = (Machine::new(target, Op::Intrinsic(intrinsic), ty, &params, flags), Random(3));
    let mut worst = (0.0, String::new());
    for _ in 0..samples() {
        let (x, y, n) = (random.float(ty), random.float(ty), random.next() as i32 >> (random.next() % 48).min(29));
        let (second, y) =
            if params.contains(&Type::I32) { (n as u32 as u64, n.into()) } else { (y, ty.decode_float(y)) };
        let (actual, x) = (ty.decode_float(machine.run(&[x, second])), ty.decode_float(x));
        let error = ulps(actual, reference(x, y), ty, if intrinsic == Lgamma { 1.0 } else { 0.0 });
        if error > worst.0 {
            worst = (
                error,
                format!(
                    "{intrinsic:?} {ty:?} {target:?}: {error:.2} ULP at {x:e}, {y:e}: {actual:e} for {:e}",
                    reference(x, y)
                ),
            );
        }
    }
    worst
}

fn check(ty: Type, allowance: f64) {
    let mut failures = Vec::new();
    for &(intrinsic, limit, reference) in LIMITS {
        for target in Target::ALL {
            let (error, line) = measure(intrinsic, reference, ty, target, Flags::empty());
            println!("{line}");
            failures.extend((error > limit - allowance).then_some(line));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn float_functions() {
    check(Type::Float, 0.0);
}

#[test]
fn double_functions() {
    check(Type::Double, 0.5);
}

#[test]
fn coarse_square_root() {
    let (error, line) = measure(Sqrt, |x, _| x.sqrt(), Type::Float, Target::Amd, Flags::OPENCL_ACCURACY);
    assert!(error <= 3.0, "{line}");
}
