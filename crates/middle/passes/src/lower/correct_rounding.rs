//! For targets whose `float` division and square root are only as good as OpenCL asks by default.
//!
//! A `double` has over twice the digits of a `float`, so its quotient or root rounds to the correct `float`.

use ir::{BinaryOp, CastOp, Flags, Function, Intrinsic, Module, Op, Operands, Result, Rewrite, Type, Value};

fn must_round_correctly(func: &Function, inst: Value) -> bool {
    let is_loose = func.flags(inst).intersects(Flags::OPENCL_ACCURACY | Flags::APPROXIMATE | Flags::HALF_ACCURACY);
    func.ty(inst).scalar() == Type::Float && !is_loose
}

/// Whether an instruction is a `float` division that must be correctly rounded.
pub fn has_exact_division(func: &Function, inst: Value) -> bool {
    func.op(inst) == Op::Binary(BinaryOp::FDiv)
        && must_round_correctly(func, inst)
        && !func.flags(inst).contains(Flags::ALLOW_RECIPROCAL)
}

/// Does in `double` each `float` division and square root that must be correctly rounded.
pub fn correct_divisions_and_roots(module: &mut Module) -> Result {
    let is_exact = |func: &Function, inst: Value| {
        has_exact_division(func, inst)
            || func.op(inst) == Op::Intrinsic(Intrinsic::Sqrt) && must_round_correctly(func, inst)
    };
    module.try_edit_all(|func, _| {
        if func.all_insts().any(|inst| is_exact(func, inst)) {
            func.rewrite(|builder, inst| {
                if !is_exact(builder, inst) {
                    return Rewrite::Keep;
                }
                let ty = builder.ty(inst);
                let wide = ty.with_scalar(Type::Double);
                let args: Operands =
                    builder.copy_args(inst).iter().map(|&arg| builder.cast(CastOp::FpExt, arg, wide)).collect();
                let result = builder.push(builder.op(inst), wide, &args);
                Rewrite::Replace(builder.cast(CastOp::FpTrunc, result, ty))
            });
        }
        Ok(())
    })
}
