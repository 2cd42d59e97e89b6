//! Integer and bitwise functions, with AMD's media operations.

use ir::{BinaryOp, Flags, Intrinsic, Type};

use super::Call;
use crate::Term;

pub(crate) fn mul_hi<'e>(x: Term<'e>, y: Term<'e>) -> Term<'e> {
    x.call(if x.is_signed { Intrinsic::SMulHi } else { Intrinsic::UMulHi }, &[y])
}

pub(crate) fn mul24<'e>(x: Term<'e>, y: Term<'e>) -> Term<'e> {
    x.call(if x.is_signed { Intrinsic::SMul24 } else { Intrinsic::UMul24 }, &[y])
}

/// OpenCL leaves the product of wider factors to the implementation.
pub(crate) fn fitting_mul24<'e>(x: Term<'e>, y: Term<'e>) -> Term<'e> {
    mul24(x, y).flagged(Flags::EXACT)
}

/// Adds in two words, and saturates if the high one is more than the low one's extension.
pub(crate) fn mad_sat<'e>(x: Term<'e>, y: Term<'e>, z: Term<'e>) -> Term<'e> {
    let low = x * y + z;
    let high = mul_hi(x, y) + low.unsigned().lt(z).to(x.ty());
    if !x.is_signed {
        return low.unless(high.ne(0), -1);
    }
    let extension = |word: Term<'e>| word >> (x.width() - 1);
    let high = high + extension(z);
    low.unless(high.ne(extension(low)), extension(high) ^ x.largest())
}

/// The wrapped sum, difference or product, and whether it overflowed.
pub(crate) fn overflowing<'e>(op: BinaryOp, x: Term<'e>, y: Term<'e>) -> [Term<'e>; 2] {
    let result = match op {
        BinaryOp::Add => x + y,
        BinaryOp::Sub => x - y,
        _ => x * y,
    };
    let overflowed = match (op, x.is_signed) {
        (BinaryOp::Add, false) => result.lt(x),
        (BinaryOp::Sub, false) => x.lt(y),
        (_, false) => mul_hi(x, y).ne(0),
        (BinaryOp::Add, true) => ((result ^ x) & (result ^ y)).lt(0),
        (BinaryOp::Sub, true) => ((result ^ x) & (x ^ y)).lt(0),
        (_, true) => mul_hi(x, y).ne(result >> (x.width() - 1)),
    };
    [result, overflowed]
}

pub(crate) fn checked<'e>(call: &Call<'_, 'e>, op: BinaryOp) -> Term<'e> {
    let [result, overflowed] = overflowing(op, call.args[0], call.args[1]);
    call.also(result, overflowed)
}

/// An integer twice as wide as its halves.
pub(crate) fn join<'e>(high: Term<'e>, low: Term<'e>) -> Term<'e> {
    let wide = Type::Int(2 * high.width() as u16);
    high.unsigned().to(wide) << high.width() | low.unsigned().to(wide)
}

pub(crate) fn first_set(x: Term<'_>) -> Term<'_> {
    (x.apply(Intrinsic::Cttz) + 1).unless(x.eq(0), 0)
}

pub(crate) fn bitselect<'e>(x: Term<'e>, y: Term<'e>, mask: Term<'e>) -> Term<'e> {
    let bits = x.bits();
    ((bits ^ y.bits()) & mask.bits() ^ bits).bitcast(x.ty())
}

pub(crate) fn select<'e>(x: Term<'e>, y: Term<'e>, condition: Term<'e>) -> Term<'e> {
    x.unless(if x.ty().is_vector() { condition.sign_bit() } else { condition.ne(0) }, y)
}

pub(crate) fn median<'e>(x: Term<'e>, y: Term<'e>, z: Term<'e>) -> Term<'e> {
    x.min(y).max(x.max(y).min(z))
}

/// `count` bits from bit `at`, extended by the term's sign. Both are scalars, and the field lies in the word.
pub(crate) fn bitfield<'e>(x: Term<'e>, at: Term<'e>, count: Term<'e>) -> Term<'e> {
    let [at, count] = [at, count].map(|amount| amount.to(x.ty()).spread(x));
    let unused = x.constant(x.width()) - count;
    (x << (unused - at) >> unused).unless(count.eq(0), 0)
}

pub(crate) fn bitfield_insert<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    let (base, inserted) = (call.args[0], call.args[1]);
    let [at, count] = [2, 3].map(|index| call.args[index].to(base.ty()).spread(base));
    let mask = base.constant(-1).unsigned() >> (base.constant(base.width()) - count) << at;
    bitselect(base, inserted << at, mask).unless(count.eq(0), base)
}

/// As AMD's instruction has it: the amounts wrap, and the field may run past the word's end.
pub(crate) fn hardware_bitfield<'e>(x: Term<'e>, at: Term<'e>, count: Term<'e>) -> Term<'e> {
    let wrap = |amount: Term<'e>| amount.to(x.ty()) & (x.width() - 1);
    let (shifted, count) = (x >> wrap(at), wrap(count));
    if !x.is_signed {
        return shifted & ((x.constant(1) << count) - 1);
    }
    let unused = wrap(-count);
    (shifted << unused >> unused).unless(count.eq(0), 0)
}

pub(crate) fn align_bytes<'e>(high: Term<'e>, low: Term<'e>, bytes: Term<'e>) -> Term<'e> {
    high.call(Intrinsic::FunnelRight, &[low, bytes << 3])
}

pub(crate) fn byte(word: Term<'_>, index: i64) -> Term<'_> {
    word >> (8 * index) & 0xff
}

pub(crate) fn pack_bytes(channels: Term<'_>) -> Term<'_> {
    let bytes = channels.max(0.0).min(255.0).apply(Intrinsic::Rint).to(Type::I32);
    (1..4).fold(bytes.lane(0), |word, index| word | bytes.lane(index) << (8 * i64::from(index)))
}

/// Averages each byte, and rounds it up where the lowest bit of that byte of `round` is set.
pub(crate) fn average_bytes<'e>(x: Term<'e>, y: Term<'e>, round: Term<'e>) -> Term<'e> {
    let odd = x ^ y;
    (x & y) + (odd >> 1 & 0x7f7f_7f7f) + (odd & round & 0x0101_0101)
}

/// The sum of the absolute differences between the `bits`-wide parts of two words.
pub(crate) fn differences<'e>(x: Term<'e>, y: Term<'e>, bits: i64) -> Term<'e> {
    let difference = |index: i64| {
        let [a, b] = [x, y].map(|word| word.unsigned() >> (index * bits) & ((1 << bits) - 1));
        a.max(b) - a.min(b)
    };
    (1..32 / bits).fold(difference(0), |sum, index| sum + difference(index))
}

/// Like [`differences`] of bytes, without those where `reference` is zero.
pub(crate) fn masked_differences<'e>(x: Term<'e>, reference: Term<'e>) -> Term<'e> {
    let mask = |index: i64| byte(reference, index).ne(0).select(x.constant(0xff << (8 * index)), 0);
    differences(x & (mask(0) | mask(1) | mask(2) | mask(3)), reference, 8)
}

/// Adds to each 16-bit sum the differences between `reference` and four bytes that start one further on.
pub(crate) fn sliding<'e>(bytes: Term<'e>, reference: Term<'e>, sums: Term<'e>, is_masked: bool) -> Term<'e> {
    let sum = |index: i64| {
        let window = (bytes >> (8 * index)).to(Type::I32);
        let added = if is_masked { masked_differences(window, reference) } else { differences(window, reference, 8) };
        (((sums >> (16 * index)) + added.to(Type::I64)) & 0xffff) << (16 * index)
    };
    sum(0) | sum(1) | sum(2) | sum(3)
}
