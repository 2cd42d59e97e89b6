//! What operations compute on scalars of up to 64 bits, for constant folding and the interpreter.
//!
//! A value is its bits, zero-extended. Floats go through `libm` and give one NaN, so that every host
//! computes the same.

use std::f64::consts::PI;

use crate::{AtomicOp, BinaryOp, CastOp, FloatPredicate, IntPredicate, Intrinsic, Op, Type, bit_mask, sign_extend};

/// One lane of any lanewise operation, whose first operand is a `from` and whose result is a `to`.
pub fn scalar(op: Op, from: Type, to: Type, args: &[u64]) -> Option<u64> {
    match op {
        Op::Binary(op) => binary(op, to, args[0], args[1]),
        Op::FNeg => Some(args[0] ^ 1 << (to.bits() - 1)),
        Op::ICmp(predicate) => Some(compare_ints(predicate, from.bits(), args[0], args[1]).into()),
        Op::FCmp(predicate) => Some(compare_floats(predicate, from, args[0], args[1]).into()),
        Op::Cast(op) => Some(cast(op, from, to, args[0])),
        Op::Select => Some(if args[0] != 0 { args[1] } else { args[2] }),
        Op::Intrinsic(which) => intrinsic(which, from, args),
        _ => None,
    }
}

/// `None` where the result is unspecified: a division by zero, or a shift by the width or more.
#[inline]
pub fn binary(op: BinaryOp, ty: Type, left: u64, right: u64) -> Option<u64> {
    use BinaryOp::*;
    let width = ty.bits();
    let signed = |bits| sign_extend(bits, width);
    let float = |apply: fn(f64, f64) -> f64| encode(ty, apply(ty.decode_float(left), ty.decode_float(right)));
    let result = match op {
        Add => left.wrapping_add(right),
        Sub => left.wrapping_sub(right),
        Mul => left.wrapping_mul(right),
        UDiv => left.checked_div(right)?,
        URem => left.checked_rem(right)?,
        SDiv | SRem if right == 0 => return None,
        SDiv => signed(left).wrapping_div(signed(right)) as u64,
        SRem => signed(left).wrapping_rem(signed(right)) as u64,
        Shl | LShr | AShr if right >= width.into() => return None,
        Shl => left << right,
        LShr => left >> right,
        AShr => (signed(left) >> right) as u64,
        And => left & right,
        Or => left | right,
        Xor => left ^ right,
        // A double has over twice a float's precision, so rounding twice does no harm to these.
        FAdd => float(|x, y| x + y),
        FSub => float(|x, y| x - y),
        FMul => float(|x, y| x * y),
        FDiv => float(|x, y| x / y),
        FRem => float(libm::fmod),
    };
    Some(result & bit_mask(width))
}

#[inline]
pub fn compare_ints(predicate: IntPredicate, width: u32, left: u64, right: u64) -> bool {
    use IntPredicate::*;
    let bias = u64::from(predicate.is_signed()) << (width - 1);
    let (left, right) = (left ^ bias, right ^ bias);
    match predicate {
        Eq => left == right,
        Ne => left != right,
        Ugt | Sgt => left > right,
        Uge | Sge => left >= right,
        Ult | Slt => left < right,
        Ule | Sle => left <= right,
    }
}

#[inline]
pub fn compare_floats(predicate: FloatPredicate, ty: Type, left: u64, right: u64) -> bool {
    let outcome = match ty.decode_float(left).partial_cmp(&ty.decode_float(right)) {
        Some(std::cmp::Ordering::Equal) => 1,
        Some(std::cmp::Ordering::Greater) => 2,
        Some(std::cmp::Ordering::Less) => 4,
        None => 8,
    };
    predicate as u8 & outcome != 0
}

/// A float outside an integer's range saturates, and NaN gives 0, as on GPUs. Pointers keep their bits.
#[inline]
pub fn cast(op: CastOp, from: Type, to: Type, bits: u64) -> u64 {
    let mask = bit_mask(to.bits());
    match op {
        CastOp::Trunc | CastOp::PtrToInt => bits & mask,
        CastOp::ZExt | CastOp::Bitcast | CastOp::IntToPtr | CastOp::AddrSpaceCast => bits,
        CastOp::SExt => sign_extend(bits, from.bits()) as u64 & mask,
        CastOp::FpTrunc | CastOp::FpExt => encode(to, from.decode_float(bits)),
        CastOp::FpToUi => (from.decode_float(bits) as u64).min(mask),
        CastOp::FpToSi => (from.decode_float(bits) as i64).clamp(!(mask >> 1) as i64, (mask >> 1) as i64) as u64 & mask,
        CastOp::UiToFp if to.bits() == 32 => (bits as f32).to_bits().into(),
        CastOp::SiToFp if to.bits() == 32 => (sign_extend(bits, from.bits()) as f32).to_bits().into(),
        CastOp::UiToFp => to.encode_float(bits as f64),
        CastOp::SiToFp => to.encode_float(sign_extend(bits, from.bits()) as f64),
    }
}

/// What an atomic operation leaves in memory.
pub fn atomic(op: AtomicOp, ty: Type, old: u64, operand: u64) -> u64 {
    let apply = |op| binary(op, ty, old, operand).unwrap_or(0);
    let call = |which| intrinsic(which, ty, &[old, operand]).unwrap_or(0);
    match op {
        AtomicOp::Xchg => operand,
        AtomicOp::Add => apply(BinaryOp::Add),
        AtomicOp::Sub => apply(BinaryOp::Sub),
        AtomicOp::And => old & operand,
        AtomicOp::Nand => !(old & operand) & bit_mask(ty.bits()),
        AtomicOp::Or => old | operand,
        AtomicOp::Xor => old ^ operand,
        AtomicOp::SMax => call(Intrinsic::SMax),
        AtomicOp::SMin => call(Intrinsic::SMin),
        AtomicOp::UMax => old.max(operand),
        AtomicOp::UMin => old.min(operand),
        AtomicOp::IncWrap if old >= operand => 0,
        AtomicOp::IncWrap => old + 1,
        AtomicOp::DecWrap if old == 0 || old > operand => operand,
        AtomicOp::DecWrap => old - 1,
        AtomicOp::FAdd => apply(BinaryOp::FAdd),
        AtomicOp::FSub => apply(BinaryOp::FSub),
        AtomicOp::FMax => call(Intrinsic::FMax),
        AtomicOp::FMin => call(Intrinsic::FMin),
    }
}

/// A lanewise intrinsic whose first operand has the type `ty`; `None` for any other intrinsic.
pub fn intrinsic(which: Intrinsic, ty: Type, args: &[u64]) -> Option<u64> {
    let args = [0, 1, 2].map(|index| args.get(index).copied().unwrap_or(0));
    if ty.is_float() { float_intrinsic(which, ty, args) } else { int_intrinsic(which, ty.bits(), args) }
}

fn int_intrinsic(which: Intrinsic, width: u32, [a, b, c]: [u64; 3]) -> Option<u64> {
    use Intrinsic::*;
    let mask = bit_mask(width);
    let (signed_a, signed_b) = (i128::from(sign_extend(a, width)), i128::from(sign_extend(b, width)));
    let saturate = |value: i128| value.clamp(-1 - i128::from(mask >> 1), (mask >> 1).into()) as u64;
    let joined = u128::from(a) << width | u128::from(b);
    let result = match which {
        Abs => signed_a.unsigned_abs() as u64,
        SMin => signed_a.min(signed_b) as u64,
        SMax => signed_a.max(signed_b) as u64,
        UMin => a.min(b),
        UMax => a.max(b),
        SAddSat => saturate(signed_a + signed_b),
        SSubSat => saturate(signed_a - signed_b),
        UAddSat => a.saturating_add(b).min(mask),
        USubSat => a.saturating_sub(b),
        SMulHi => ((signed_a * signed_b) >> width) as u64,
        UMulHi => ((u128::from(a) * u128::from(b)) >> width) as u64,
        SMul24 => (sign_extend(a, 24) * sign_extend(b, 24)) as u64,
        UMul24 => (a & bit_mask(24)) * (b & bit_mask(24)),
        Ctlz => (a.leading_zeros() - (64 - width)).into(),
        Cttz => a.trailing_zeros().min(width).into(),
        Ctpop => a.count_ones().into(),
        ByteSwap => a.swap_bytes() >> (64 - width),
        BitReverse => a.reverse_bits() >> (64 - width),
        FunnelLeft => (joined >> (u64::from(width) - c % u64::from(width))) as u64,
        FunnelRight => (joined >> (c % u64::from(width))) as u64,
        _ => return None,
    };
    Some(result & mask)
}

fn float_intrinsic(which: Intrinsic, ty: Type, args: [u64; 3]) -> Option<u64> {
    use Intrinsic::*;
    let [x, y, z] = args.map(|bits| ty.decode_float(bits));
    let (sign, n) = (1 << (ty.bits() - 1), args[1] as i32);
    let result = match which {
        FAbs => return Some(args[0] & !sign),
        CopySign => return Some(args[0] & !sign | args[1] & sign),
        Exponent => return Some(if x.is_finite() { libm::frexp(x).1 as u32 } else { 0 }.into()),
        Quotient => return Some(((libm::remquo(x, y).1 % 128) as u32).into()),
        NextAfter if x.is_nan() || y.is_nan() => f64::NAN,
        NextAfter if x == y => y,
        NextAfter if x == 0.0 => return Some(args[1] & sign | 1),
        NextAfter => return Some(if (x < y) == (x > 0.0) { args[0] + 1 } else { args[0] - 1 }),
        FMin | FMax if x.is_nan() => y,
        FMin | FMax if y.is_nan() || x.total_cmp(&y).is_lt() == (which == FMin) => x,
        FMin | FMax => y,
        Floor => libm::floor(x),
        Ceil => libm::ceil(x),
        Trunc => libm::trunc(x),
        Rint => libm::rint(x),
        Round => libm::round(x),
        Fma | FMulAdd if ty.bits() == 32 => libm::fmaf(x as f32, y as f32, z as f32).into(),
        Fma | FMulAdd => libm::fma(x, y, z),
        Sqrt => libm::sqrt(x),
        Ldexp => libm::scalbn(x, n),
        Mantissa => libm::frexp(x).0,
        Remainder => libm::remainder(x, y),
        Rsqrt => 1.0 / libm::sqrt(x),
        Cbrt => libm::cbrt(x),
        Hypot => libm::hypot(x, y),
        Exp => libm::exp(x),
        Exp2 => libm::exp2(x),
        Exp10 => libm::pow(10.0, x),
        Expm1 => libm::expm1(x),
        Log => libm::log(x),
        Log2 => libm::log2(x),
        Log10 => libm::log10(x),
        Log1p => libm::log1p(x),
        Pow => libm::pow(x, y),
        Pown => libm::pow(x, n.into()),
        Powr => powr(x, y),
        Rootn => rootn(x, n),
        Sin => libm::sin(x),
        Cos => libm::cos(x),
        Tan => libm::tan(x),
        Sinpi => sinpi(x),
        Cospi => cospi(x),
        Tanpi => sinpi(x) / cospi(x),
        Asin => libm::asin(x),
        Acos => libm::acos(x),
        Atan => libm::atan(x),
        Atan2 => libm::atan2(x, y),
        Asinpi => libm::asin(x) / PI,
        Acospi => libm::acos(x) / PI,
        Atanpi => libm::atan(x) / PI,
        Atan2pi => libm::atan2(x, y) / PI,
        Sinh => libm::sinh(x),
        Cosh => libm::cosh(x),
        Tanh => libm::tanh(x),
        Asinh => libm::asinh(x),
        Acosh if x < 1.0 => f64::NAN,
        Acosh => libm::acosh(x),
        Atanh => libm::atanh(x),
        Erf => libm::erf(x),
        Erfc => libm::erfc(x),
        Tgamma => libm::tgamma(x),
        Lgamma => libm::lgamma(x),
        _ => return None,
    };
    Some(encode(ty, result))
}

#[inline]
fn encode(ty: Type, value: f64) -> u64 {
    ty.encode_float(if value.is_nan() { f64::from_bits(0x7ff8 << 48) } else { value })
}

fn powr(x: f64, y: f64) -> f64 {
    let is_indeterminate = (y == 0.0 && (x == 0.0 || x.is_infinite())) || (x == 1.0 && y.is_infinite());
    if x < 0.0 || x.is_nan() || y.is_nan() || is_indeterminate { f64::NAN } else { libm::pow(x.abs(), y) }
}

fn rootn(x: f64, n: i32) -> f64 {
    if n == 0 || (x < 0.0 && n % 2 == 0) {
        return f64::NAN;
    }
    let exponent = 1.0 / f64::from(n);
    let mut root = libm::pow(x.abs(), exponent);
    if root.is_normal() {
        // The logarithm magnifies the exponent's rounding error, so put that back.
        root += root * libm::log(x.abs()) * libm::fma(-exponent, n.into(), 1.0) * exponent;
    }
    if n % 2 == 0 { root } else { root.copysign(x) }
}

fn sinpi(x: f64) -> f64 {
    let turn = libm::remainder(x, 2.0);
    let folded = if turn.abs() > 0.5 { 1f64.copysign(turn) - turn } else { turn };
    if folded == 0.0 { 0f64.copysign(x) } else { libm::sin(PI * folded) }
}

fn cospi(x: f64) -> f64 {
    let turn = libm::remainder(x, 2.0).abs();
    if turn < 0.25 { libm::cos(PI * turn) } else { libm::sin(PI * (0.5 - turn)) }
}
