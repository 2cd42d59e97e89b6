//! The cheap forms of operations for which any approximation will do.

use std::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2};

use builtins::Term;
use ir::{Flags, Intrinsic, Op, Type};

use crate::Missing;

/// Where the hardware has nothing to build on, the precise operation serves.
pub(crate) fn expand<'e>(missing: &Missing<'_, 'e>) -> Option<Term<'e>> {
    let Op::Intrinsic(intrinsic) = missing.op else { return None };

    let precise = || missing.repeat(missing.ty, missing.args, missing.flags - Flags::APPROXIMATE);
    missing.flags.contains(Flags::APPROXIMATE).then(|| cheap_form(intrinsic, missing).unwrap_or_else(precise))
}

fn cheap_form<'e>(intrinsic: Intrinsic, missing: &Missing<'_, 'e>) -> Option<Term<'e>> {
    use Intrinsic::*;
    let has = |needed| missing.ty == Type::Float && missing.target_has(needed, Type::Float, Flags::APPROXIMATE);
    let rough = |intrinsic, x: Term<'e>| x.apply(intrinsic).flagged(Flags::APPROXIMATE);
    let divide = |x: Term<'e>, y: Term<'e>| (x / y).flagged(Flags::APPROXIMATE | Flags::ALLOW_RECIPROCAL);
    let x = missing.args[0];
    Some(match intrinsic {
        Exp if has(Exp2) => rough(Exp2, x * LOG2_E),
        Exp10 if has(Exp2) => rough(Exp2, x * LOG2_10),
        Log if has(Log2) => rough(Log2, x) * LN_2,
        Log10 if has(Log2) => rough(Log2, x) * LOG10_2,
        Powr if has(Exp2) && has(Log2) => rough(Exp2, rough(Log2, x) * missing.args[1]),
        Tan if has(Sin) && has(Cos) => divide(rough(Sin, x), rough(Cos, x)),
        Rsqrt if has(Sqrt) => divide(x.constant(1.0), rough(Sqrt, x)),
        _ => return None,
    })
}
