//! Divides by a constant with a multiplication, after Granlund and Montgomery, "Division by Invariant
//! Integers using Multiplication" (1994).

use ir::analysis::KnownBits;
use ir::{BinaryOp, Builder, Function, Intrinsic, Op, Rewrite, Value};

pub(crate) fn divide_by_constants(func: &mut Function) {
    let candidate = |func: &Function, inst: Value| {
        let Op::Binary(op) = func.op(inst) else { return None };
        let divisor = func.as_int(func.arg(inst, 1)).filter(|&divisor| !(-1..=1).contains(&divisor))?;
        (op.is_integer_division() && matches!(func.ty(inst).bits(), 32 | 64)).then_some((op, divisor))
    };
    if func.all_insts().all(|inst| candidate(func, inst).is_none()) {
        return;
    }
    let known = KnownBits::new(func);
    func.rewrite(|builder, inst| {
        let Some((op, signed_divisor)) = candidate(builder, inst) else { return Rewrite::Keep };
        let [dividend, divisor] = builder.operands(inst);
        let width = builder.ty(inst).bits();
        let quotient = match op {
            BinaryOp::SDiv | BinaryOp::SRem => signed(builder, dividend, signed_divisor),
            _ => unsigned(
                builder,
                dividend,
                builder.constant_arg(inst, 1),
                width - known.of(dividend).leading_zeros(width),
            ),
        };
        if matches!(op, BinaryOp::SDiv | BinaryOp::UDiv) {
            return Rewrite::Replace(quotient);
        }
        let product = builder.binary(BinaryOp::Mul, quotient, divisor);
        Rewrite::Replace(builder.binary(BinaryOp::Sub, dividend, product))
    });
}

/// The least shift, and its multiplier, with which `x * multiplier >> (width + shift)` is `x / divisor`
/// for every `x` of `precision` bits. The multiplier may need one bit more than `width`.
fn magic(divisor: u64, width: u32, precision: u32) -> (u128, u32) {
    let divisor = u128::from(divisor);
    let attempt = |shift: u32| {
        let below_power = u128::MAX >> (128 - width - shift);
        let excess = divisor - 1 - below_power % divisor;
        (excess <= 1 << (width + shift - precision)).then_some((below_power / divisor + 1, shift))
    };
    (0..=width).find_map(attempt).expect("a shift of log2(divisor) always does")
}

fn shift_by(builder: &mut Builder<'_>, op: BinaryOp, value: Value, count: u32) -> Value {
    if count == 0 { value } else { builder.binary_imm(op, value, count.into()) }
}

fn unsigned(builder: &mut Builder<'_>, dividend: Value, divisor: u64, precision: u32) -> Value {
    let width = builder.ty(dividend).bits();
    if divisor.is_power_of_two() {
        return shift_by(builder, BinaryOp::LShr, dividend, divisor.ilog2());
    }
    let (multiplier, shift) = magic(divisor, width, precision.max(1));
    let overflows = multiplier >> width != 0;
    if overflows && divisor.is_multiple_of(2) {
        let twos = divisor.trailing_zeros();
        let halved = shift_by(builder, BinaryOp::LShr, dividend, twos);
        return unsigned(builder, halved, divisor >> twos, precision - twos);
    }
    let multiplier = builder.int_like(dividend, multiplier as i64);
    let high = builder.intrinsic(Intrinsic::UMulHi, &[dividend, multiplier]);
    if !overflows {
        return shift_by(builder, BinaryOp::LShr, high, shift);
    }
    // The multiplier's top bit adds the dividend once more; halve first so that the sum fits.
    let difference = builder.binary(BinaryOp::Sub, dividend, high);
    let half = shift_by(builder, BinaryOp::LShr, difference, 1);
    let sum = builder.binary(BinaryOp::Add, half, high);
    shift_by(builder, BinaryOp::LShr, sum, shift - 1)
}

fn signed(builder: &mut Builder<'_>, dividend: Value, divisor: i64) -> Value {
    let (width, magnitude) = (builder.ty(dividend).bits(), divisor.unsigned_abs());
    let quotient = if magnitude.is_power_of_two() {
        let sign = shift_by(builder, BinaryOp::AShr, dividend, if magnitude == 2 { 0 } else { width - 1 });
        let bias = shift_by(builder, BinaryOp::LShr, sign, width - magnitude.ilog2());
        let biased = builder.binary(BinaryOp::Add, dividend, bias);
        shift_by(builder, BinaryOp::AShr, biased, magnitude.ilog2())
    } else {
        let (multiplier, shift) = magic(magnitude, width, width - 1);
        let constant = builder.int_like(dividend, multiplier as i64);
        let mut high = builder.intrinsic(Intrinsic::SMulHi, &[dividend, constant]);
        if multiplier >> (width - 1) != 0 {
            high = builder.binary(BinaryOp::Add, high, dividend);
        }
        let floor = shift_by(builder, BinaryOp::AShr, high, shift);
        let is_negative = shift_by(builder, BinaryOp::LShr, high, width - 1);
        builder.binary(BinaryOp::Add, floor, is_negative)
    };
    if divisor < 0 { builder.negate(quotient) } else { quotient }
}
