//! Operations on floats: formulas for the short ones, and calls of routines for the rest.

use builtins::Term;
use ir::{Flags, Intrinsic, Module, Op, Type};
use smallvec::SmallVec;

use crate::{Missing, routine};

pub(crate) fn expand<'e>(missing: &Missing<'_, 'e>, module: &mut Module) -> Term<'e> {
    let intrinsic = if let Op::Intrinsic(intrinsic) = missing.op { Some(intrinsic) } else { None };
    if let Some(result) = intrinsic.and_then(|intrinsic| formula(intrinsic, missing.args)) {
        return result;
    }
    let ty = missing.args[0].ty();
    if ty == Type::Half {
        // A float would round the sum before the half does.
        return widened(missing, if intrinsic == Some(Intrinsic::Fma) { Type::Double } else { Type::Float });
    }
    let has = |intrinsic, ty, flags| missing.target_has(intrinsic, ty, flags);
    // Only AMD's processors have all of these, and their approximations are good to about 1 ULP.
    let is_fine = has(Intrinsic::Mantissa, Type::Float, Flags::empty())
        && has(Intrinsic::Exp2, Type::Float, Flags::APPROXIMATE)
        && (ty == Type::Float || has(Intrinsic::Rsqrt, ty, Flags::APPROXIMATE));
    let name = match intrinsic {
        Some(Intrinsic::Sqrt) if is_fine && ty == Type::Float && missing.flags.contains(Flags::OPENCL_ACCURACY) => {
            "coarse_sqrt".to_owned()
        }
        Some(Intrinsic::Sqrt) if ty == Type::Float && !has(Intrinsic::Sqrt, ty, Flags::APPROXIMATE) => {
            return widened(missing, Type::Double);
        }
        Some(Intrinsic::Fma) if ty == Type::Double => return missing.repeat(ty, missing.args, missing.flags),
        Some(Intrinsic::FMin | Intrinsic::FMax) => return missing.repeat(ty, missing.args, missing.flags),
        Some(intrinsic) => format!("soft_{}", intrinsic.name().rsplit('.').next().unwrap_or_default()),
        None => "soft_fmod".to_owned(),
    };
    let [fma, ldexp] = [Intrinsic::Fma, Intrinsic::Ldexp].map(|intrinsic| u8::from(has(intrinsic, ty, Flags::empty())));
    let settings = format!(
        "#define NATIVE_FMA {fma}\n#define NATIVE_LDEXP {ldexp}\n#define FINE_HARDWARE {}\n",
        u8::from(is_fine)
    );
    routine::inline(&name, routine::scalar_of(ty), settings, missing.args, missing.ty, module)
}

fn widened<'e>(missing: &Missing<'_, 'e>, wide: Type) -> Term<'e> {
    let widen = |ty: Type| if ty.is_float() { wide } else { ty };
    let args: SmallVec<[Term<'e>; 3]> = missing.args.iter().map(|arg| arg.to(widen(arg.ty()))).collect();
    missing.repeat(widen(missing.ty), &args, missing.flags).to(missing.ty)
}

/// The bits of the significand that are stored, and the exponent's bias.
fn format(ty: Type) -> (i64, i64) {
    match ty {
        Type::Half => (10, 15),
        Type::Float => (23, 127),
        _ => (52, 1023),
    }
}

fn formula<'e>(intrinsic: Intrinsic, args: &[Term<'e>]) -> Option<Term<'e>> {
    let (x, ty) = (args[0], args[0].ty());
    let (fraction_bits, bias) = format(ty);
    let sign = 1 << (ty.bits() - 1);
    Some(match intrinsic {
        Intrinsic::FAbs => (x.bits() & !sign).bitcast(ty),
        Intrinsic::CopySign => (x.bits() & !sign | args[1].bits() & sign).bitcast(ty),
        Intrinsic::NextAfter => next_after(x, args[1]),
        Intrinsic::FMulAdd => x * args[1] + args[2],
        Intrinsic::Pow | Intrinsic::Pown => return small_power(x, args[1]),
        _ if ty == Type::Half => return None,
        Intrinsic::Rint => {
            // At this size a float has no bits for a fraction.
            let (whole, magnitude) = ((1u64 << fraction_bits) as f64, x.abs());
            magnitude.lt(whole).select((magnitude + whole - whole).copy_sign(x), x)
        }
        Intrinsic::Floor => {
            let nearest = x.apply(Intrinsic::Rint);
            nearest.unless(nearest.gt(x), nearest - 1.0)
        }
        Intrinsic::Ceil => -(-x).apply(Intrinsic::Floor),
        Intrinsic::Trunc => x.abs().apply(Intrinsic::Floor).copy_sign(x),
        Intrinsic::Round => {
            let whole = x.apply(Intrinsic::Trunc);
            whole + (x - whole).abs().ge(0.5).select(x.constant(1.0), 0.0).copy_sign(x)
        }
        Intrinsic::Mantissa | Intrinsic::Exponent => {
            let is_subnormal = x.abs().lt(ty.decode_float(1 << fraction_bits));
            let bits = x.unless(is_subnormal, x * (1u64 << fraction_bits) as f64).bits();
            let (is_special, field) = (x.eq(0.0) | !x.abs().lt(f64::INFINITY), 2 * bias + 1);
            if intrinsic == Intrinsic::Mantissa {
                (bits & !(field << fraction_bits) | (bias - 1) << fraction_bits).bitcast(ty).unless(is_special, x)
            } else {
                let exponent = ((bits >> fraction_bits).to(Type::I32) & field) - (bias - 1);
                exponent.unless(is_subnormal, exponent - fraction_bits).unless(is_special, 0)
            }
        }
        _ => return None,
    })
}

fn next_after<'e>(x: Term<'e>, toward: Term<'e>) -> Term<'e> {
    let bits = x.bits();
    let stepped = (bits + x.lt(toward).eq(x.gt(0.0)).select(bits.constant(1), -1)).bitcast(x.ty());
    let least = x.constant(x.ty().decode_float(1)).copy_sign(toward);
    stepped.unless(x.eq(0.0), least).unless(x.eq(toward), toward).unless(x.is_nan() | toward.is_nan(), f64::NAN)
}

/// A few products stay well inside the 16 ULP that a power may be off.
fn small_power<'e>(x: Term<'e>, exponent: Term<'e>) -> Option<Term<'e>> {
    let builder = x.emitter.builder();
    let known = builder.as_float(exponent.value).or(builder.as_int(exponent.value).map(|whole| whole as f64))?;
    drop(builder);
    match known as i32 {
        whole if f64::from(whole) != known => None,
        -1 => Some(x.constant(1.0) / x),
        0 => Some(x.constant(1.0)),
        whole @ 1..=8 => {
            let step =
                |power: Term<'e>, bit: u32| if whole >> bit & 1 == 1 { power * power * x } else { power * power };
            Some((0..whole.ilog2()).rev().fold(x, step))
        }
        _ => None,
    }
}
