//! Products and lengths of points.

use ir::{Flags, Intrinsic, Type};

use crate::Term;

pub(crate) fn dot<'e>(p: Term<'e>, q: Term<'e>) -> Term<'e> {
    (1..p.ty().lanes()).fold(p.lane(0) * q.lane(0), |sum, index| p.lane(index).mul_add(q.lane(index), sum))
}

pub(crate) fn cross<'e>(p: Term<'e>, q: Term<'e>) -> Term<'e> {
    let [p_lanes, q_lanes] = [p, q].map(|point| [0, 1, 2].map(|index| point.lane(index % point.ty().lanes())));
    p.emitter.vector(p.ty().lanes(), &|index| {
        let (next, last) = (usize::from(index + 1) % 3, usize::from(index + 2) % 3);
        match index {
            3 => p_lanes[0].constant(0.0),
            _ => p_lanes[next].mul_add(q_lanes[last], -(p_lanes[last] * q_lanes[next])),
        }
    })
}

/// A power of two that keeps the sum of the point's squares in range, and its inverse.
fn scale(p: Term<'_>) -> [Term<'_>; 2] {
    let squares = dot(p, p);
    let (is_tiny, is_huge) = (squares.lt(p.ty().least_normal()), squares.eq(f64::INFINITY));
    let power_of_two = |exponent: i64| f64::from_bits(((1023 + exponent) as u64) << 52);
    let (up, down) = if p.ty().scalar() == Type::Double { (563, -514) } else { (86, -66) };
    [1, -1].map(|sign| {
        squares.constant(1.0).unless(is_tiny, power_of_two(sign * up)).unless(is_huge, power_of_two(sign * down))
    })
}

pub(crate) fn length(p: Term<'_>) -> Term<'_> {
    match p.ty() {
        ty if !ty.is_vector() => p.abs(),
        ty if ty.scalar() == Type::Half => fast_length(p.to(Type::Float)).to(Type::Half),
        ty => {
            let [factor, inverse] = scale(p);
            let scaled = p * factor.spread(p);
            let accuracy = if ty.scalar() == Type::Float { Flags::OPENCL_ACCURACY } else { Flags::empty() };
            dot(scaled, scaled).apply(Intrinsic::Sqrt).flagged(accuracy) * inverse
        }
    }
}

pub(crate) fn normalize(p: Term<'_>) -> Term<'_> {
    if p.ty().scalar() == Type::Half {
        return normalize(p.to(Type::Float)).to(Type::Half);
    }
    let scaled = p * scale(p)[0].spread(p);
    // Infinite lanes share the length, and the others have none of it.
    let is_infinite = scaled.is_infinite();
    let direction = is_infinite.select(p.constant(1.0), 0.0).copy_sign(p).unless(p.is_nan(), p);
    let scaled = scaled.unless(is_infinite.fold(&|a, b| a | b), direction);
    let squares = dot(scaled, scaled);
    scaled * squares.apply(Intrinsic::Rsqrt).unless(squares.eq(0.0), 1.0).spread(p)
}

pub(crate) fn fast_length(p: Term<'_>) -> Term<'_> {
    if p.ty().is_vector() { dot(p, p).apply(Intrinsic::Sqrt).flagged(Flags::APPROXIMATE) } else { p.abs() }
}

pub(crate) fn fast_normalize(p: Term<'_>) -> Term<'_> {
    let squares = dot(p, p);
    let inverse = squares.apply(Intrinsic::Rsqrt).flagged(Flags::APPROXIMATE);
    p * inverse.unless(squares.lt(p.ty().least_normal()), 1.0).spread(p)
}
