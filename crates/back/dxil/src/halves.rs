//! Rounds to `half` in code.
//!
//! Direct3D converts to a narrower float by rounding toward zero, where the IR rounds to nearest. So a number is first
//! rounded in its own type to one that a `half` holds, and then the conversion is exact under either rule.

use builtins::{Emitter, Term};
use ir::{CastOp, Flags, Function, Module, Op, Result, Rewrite, Type, Value};

/// The bits that a `half` stores of its significand.
const HALF_FRACTION_BITS: i64 = 10;
/// From here on a number rounds to infinity.
const HALF_OVERFLOW: f64 = 65520.0;

fn makes_half(func: &Function, inst: Value) -> bool {
    matches!(func.op(inst), Op::Cast(CastOp::FpTrunc | CastOp::SiToFp | CastOp::UiToFp))
        && func.ty(inst).scalar() == Type::Half
}

pub(crate) fn round_to_nearest_halves(module: &mut Module) -> Result {
    module.try_edit_all(|func, _| {
        // HLSL's conversions are Direct3D's.
        if crate::hlsl::stage(func).is_some() || !func.all_insts().any(|inst| makes_half(func, inst)) {
            return Ok(());
        }
        func.rewrite(|builder, inst| {
            if !makes_half(builder, inst) {
                return Rewrite::Keep;
            }
            let (op, source) = (builder.op(inst), builder.arg(inst, 0));
            Rewrite::Replace(Emitter::with(builder, Flags::empty(), |emitter| {
                // An integer that a `float` cannot hold is far beyond the halves.
                let source = emitter.term(source).with_sign(op == Op::Cast(CastOp::SiToFp));
                let wide = if source.ty().is_int() { source.to(Type::Float) } else { source };
                nearest_half(wide).to(Type::Half).value
            }))
        });
        Ok(())
    })
}

/// Adding a power of two, whose last bit is worth as much as the half's, rounds away the bits below it.
fn nearest_half(x: Term<'_>) -> Term<'_> {
    let ty = x.ty();
    let fraction_bits = if ty.scalar() == Type::Float { 23 } else { 52 };
    let bits_of = |number: f64| ty.encode_float(number) as i64;
    let magnitude = x.abs();
    let exponent = (magnitude.bits() & bits_of(f64::INFINITY)).max(bits_of(Type::Half.least_normal()));
    let rounder = (exponent + ((fraction_bits - HALF_FRACTION_BITS) << fraction_bits)).bitcast(ty);
    let rounded = magnitude.lt(HALF_OVERFLOW).select(magnitude + rounder - rounder, magnitude * f64::INFINITY);
    let sign = x.bits() & bits_of(-0.0);
    (rounded.bits() | sign).bitcast(ty)
}
