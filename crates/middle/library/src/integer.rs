//! Formulas for operations on integers of any width.
//!
//! Those that count or move bits are done on 32 bits, where targets have instructions for them: a
//! narrower integer is extended, and a wider one is cut in two.

use builtins::Term;
use ir::{Flags, Intrinsic, Type};

use crate::Missing;

pub(crate) fn expand<'e>(intrinsic: Intrinsic, missing: &Missing<'_, 'e>) -> Term<'e> {
    use Intrinsic::*;
    let is_signed = matches!(intrinsic, Abs | SMin | SMax | SAddSat | SSubSat | SMulHi | SMul24);
    let [x, y] = [0, missing.args.len().min(2) - 1].map(|index| missing.args[index].with_sign(is_signed));
    match intrinsic {
        Abs => x.max(-x),
        SMin | UMin => x.lt(y).select(x, y),
        SMax | UMax => x.gt(y).select(x, y),
        UAddSat => x.min(!y) + y,
        USubSat => x.max(y) - y,
        SAddSat => saturate(x + y, x, !(x ^ y)),
        SSubSat => saturate(x - y, x, x ^ y),
        SMulHi | UMulHi => mul_hi(x, y),
        SMul24 | UMul24 if missing.flags.contains(Flags::EXACT) => x * y,
        SMul24 | UMul24 => (x << 8 >> 8) * (y << 8 >> 8),
        FunnelLeft | FunnelRight => funnel(intrinsic == FunnelLeft, missing),
        _ if x.width() < 32 => through_word(intrinsic, x),
        _ if x.width() > 32 => by_halves(intrinsic, x),
        _ => on_word(intrinsic, x),
    }
}

/// A signed sum overflowed if its sign differs from `x`'s where the sign of `at_risk` is set.
fn saturate<'e>(wrapped: Term<'e>, x: Term<'e>, at_risk: Term<'e>) -> Term<'e> {
    wrapped.unless(((wrapped ^ x) & at_risk).lt(0), x >> (x.width() - 1) ^ x.largest())
}

fn mul_hi<'e>(x: Term<'e>, y: Term<'e>) -> Term<'e> {
    let (ty, width) = (x.ty(), x.width());
    if width != 64 {
        let wide = Type::Int((2 * width).clamp(32, u16::MAX.into()) as u16);
        return ((x.to(wide) * y.to(wide)) >> width).to(ty);
    }
    if x.is_signed {
        return x.call(Intrinsic::UMulHi, &[y]) - (x >> 63 & y) - (y >> 63 & x);
    }
    let low = |word: Term<'e>| word.to(Type::I32).to(ty);
    let (x_low, x_high, y_low, y_high) = (low(x), x >> 32, low(y), y >> 32);
    let middle = x_high * y_low + ((x_low * y_low) >> 32);
    x_high * y_high + (middle >> 32) + ((x_low * y_high + low(middle)) >> 32)
}

fn funnel<'e>(is_left: bool, missing: &Missing<'_, 'e>) -> Term<'e> {
    let (high, low, count) = (missing.args[0], missing.args[1], missing.args[2]);
    let (ty, width) = (high.ty(), high.width());
    let has_word_funnel = missing.target_has(Intrinsic::FunnelRight, Type::I32, Flags::empty());
    let right = |high: Term<'e>, low, count| high.call(Intrinsic::FunnelRight, &[low, count]);
    let known = count.as_constant().or((width == 1).then_some(0)).map(|count| (count % width as u64) as i64);
    match known.map(|count| if is_left && count > 0 { width - count } else { count }) {
        Some(0) => {
            if is_left {
                high
            } else {
                low
            }
        }
        Some(shift) if has_word_funnel && width == 32 && is_left => right(high, low, high.constant(shift)),
        Some(shift) if has_word_funnel && width == 64 => {
            let word = |index: i64| (if index < 2 { low } else { high } >> (32 * (index % 2))).to(Type::I32);
            let [first, second, third] = [0, 1, 2].map(|index| word(shift / 32 + index));
            let within = first.constant(shift % 32);
            right(third, second, within).to(ty) << 32 | right(second, first, within).to(ty)
        }
        Some(shift) => high << (width - shift) | low >> shift,
        None if has_word_funnel && width == 32 && is_left && high.value == low.value => right(high, low, -count),
        None => {
            // The other side shifts in two steps, since one of the whole width is undefined.
            let count = if width.count_ones() == 1 { count & (width - 1) } else { count % width };
            let rest = count.constant(width - 1) - count;
            if is_left { high << count | low >> 1 >> rest } else { high << 1 << rest | low >> count }
        }
    }
}

fn through_word(intrinsic: Intrinsic, x: Term<'_>) -> Term<'_> {
    let (word, padding) = (x.to(Type::I32), 32 - x.width());
    let result = match intrinsic {
        Intrinsic::Ctlz => word.apply(intrinsic) - padding,
        Intrinsic::Cttz => (word | 1 << x.width()).apply(intrinsic),
        Intrinsic::Ctpop => word.apply(intrinsic),
        _ => word.apply(intrinsic) >> padding,
    };
    result.to(x.ty())
}

fn by_halves(intrinsic: Intrinsic, x: Term<'_>) -> Term<'_> {
    let low_width = (x.width() as u32).next_power_of_two() / 2;
    let low = x.to(Type::Int(low_width as u16));
    let high = (x >> i64::from(low_width)).to(Type::Int((x.ty().bits() - low_width) as u16));
    let [of_low, of_high] = [low, high].map(|half| half.apply(intrinsic));
    let [low_count, high_count] = [of_low, of_high].map(|count| count.to(Type::I32));
    let count = match intrinsic {
        Intrinsic::Ctlz => high_count.unless(high.eq(0), low_count + high.width()),
        Intrinsic::Cttz => low_count.unless(low.eq(0), high_count + low.width()),
        Intrinsic::Ctpop => low_count + high_count,
        _ => return of_low.to(x.ty()) << high.width() | of_high.to(x.ty()),
    };
    count.to(x.ty())
}

fn on_word<'e>(intrinsic: Intrinsic, x: Term<'e>) -> Term<'e> {
    let swap = |word: Term<'e>, distance: i64, mask: i64| (word & mask) << distance | word >> distance & mask;
    match intrinsic {
        Intrinsic::Ctlz => (!(0..5).fold(x, |smeared, step| smeared | smeared >> (1 << step))).apply(Intrinsic::Ctpop),
        Intrinsic::Cttz => (!x & (x - 1)).apply(Intrinsic::Ctpop),
        Intrinsic::Ctpop => {
            let pairs = x - (x >> 1 & 0x5555_5555);
            let nibbles = (pairs & 0x3333_3333) + (pairs >> 2 & 0x3333_3333);
            (((nibbles + (nibbles >> 4)) & 0x0f0f_0f0f) * 0x0101_0101) >> 24
        }
        Intrinsic::ByteSwap => {
            let rotated = |count| x.call(Intrinsic::FunnelRight, &[x, x.constant(count)]);
            rotated(8) & 0xff00_ff00 | rotated(24) & 0x00ff_00ff
        }
        _ => swap(swap(swap(x, 1, 0x5555_5555), 2, 0x3333_3333), 4, 0x0f0f_0f0f).apply(Intrinsic::ByteSwap),
    }
}
