//! Arithmetic on ranges of integers.

use ir::{BinaryOp, IntPredicate};

/// Signed, with both ends included.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Range(pub(super) i64, pub(super) i64);

impl Range {
    pub(super) fn of_width(bits: u32) -> Range {
        let max = ir::bit_mask(bits.clamp(1, 64) - 1) as i64;
        Range(!max, max)
    }

    pub(super) fn within(self, outer: Range) -> bool {
        outer.0 <= self.0 && self.1 <= outer.1
    }

    pub(super) fn union(self, other: Range) -> Range {
        Range(self.0.min(other.0), self.1.max(other.1))
    }

    /// Where they do not meet the code is dead, and either will do.
    pub(super) fn meet(self, other: Range) -> Range {
        Some(Range(self.0.max(other.0), self.1.min(other.1))).filter(|both| both.0 <= both.1).unwrap_or(self)
    }
}

/// Where a value lies if it stands in this relation to one in `other`.
pub(super) fn implied(predicate: IntPredicate, other: Range) -> Option<Range> {
    Some(match predicate {
        IntPredicate::Eq => other,
        IntPredicate::Slt => Range(i64::MIN, other.1.checked_sub(1)?),
        IntPredicate::Sle => Range(i64::MIN, other.1),
        IntPredicate::Sgt => Range(other.0.checked_add(1)?, i64::MAX),
        IntPredicate::Sge => Range(other.0, i64::MAX),
        IntPredicate::Ult if other.0 >= 0 => Range(0, other.1 - 1),
        IntPredicate::Ule if other.0 >= 0 => Range(0, other.1),
        _ => return None,
    })
}

pub(super) fn decide(predicate: IntPredicate, left: Range, right: Range) -> Option<bool> {
    let (always, never) = match predicate.unsigned() {
        IntPredicate::Eq => (false, left.1 < right.0 || right.1 < left.0),
        IntPredicate::Ult => (left.1 < right.0, left.0 >= right.1),
        IntPredicate::Ule => (left.1 <= right.0, left.0 > right.1),
        _ => return decide(predicate.inverse(), left, right).map(|truth| !truth),
    };
    (always || never).then_some(always)
}

/// The exact ends, before any wrapping.
pub(super) fn binary(op: BinaryOp, left: Range, right: Range) -> Option<(i128, i128)> {
    let [low, high, right_low, right_high] = [left.0, left.1, right.0, right.1].map(i128::from);
    let corners = |apply: fn(i128, i128) -> i128| {
        let ends = [apply(low, right_low), apply(low, right_high), apply(high, right_low), apply(high, right_high)];
        ends.into_iter().min().zip(ends.into_iter().max())
    };
    let is_count = right.within(Range(0, 63));
    match op {
        BinaryOp::Add => Some((low + right_low, high + right_high)),
        BinaryOp::Sub => Some((low - right_high, high - right_low)),
        BinaryOp::Mul => corners(|left, right| left * right),
        BinaryOp::Shl if is_count => corners(|left, count| left << count),
        BinaryOp::AShr if is_count => corners(|left, count| left >> count),
        BinaryOp::LShr if is_count && low >= 0 => corners(|left, count| left >> count),
        BinaryOp::SDiv if right_low > 0 => corners(|left, right| left / right),
        BinaryOp::UDiv if right_low > 0 && low >= 0 => corners(|left, right| left / right),
        BinaryOp::SRem if right_low > 0 => Some((low.clamp(1 - right_high, 0), high.clamp(0, right_high - 1))),
        BinaryOp::URem if right_low > 0 => Some((0, right_high - 1)),
        _ => None,
    }
}
