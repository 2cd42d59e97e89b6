//! Lets OpenCL's `half_` functions use the hardware's approximations, on a target that states how good those are.

use ir::{BinaryOp, Flags, Function, Intrinsic, Op, Value};

use crate::Pass;

pub const APPROXIMATE_HALF_FUNCTIONS: Pass = Pass::required("approximate-half-functions", |module, _| {
    for func in module.functions.values_mut() {
        let coarse: Vec<(Value, Flags)> =
            func.all_insts().filter_map(|inst| Some((inst, leeway(func, inst)?))).collect();
        coarse.into_iter().for_each(|(inst, leeway)| func.set_flags(inst, func.flags(inst) | leeway));
    }
    Ok(())
});

/// The others need more than an approximation gives: Direct3D bounds only the absolute error of a logarithm near 1,
/// and no hardware meets the limits of the rest.
fn leeway(func: &Function, inst: Value) -> Option<Flags> {
    use Intrinsic::{Exp, Exp2, Exp10, Rsqrt, Sqrt};
    match func.op(inst) {
        _ if !func.flags(inst).contains(Flags::HALF_ACCURACY) => None,
        Op::Intrinsic(Exp | Exp2 | Exp10 | Rsqrt | Sqrt) => Some(Flags::APPROXIMATE),
        Op::Binary(BinaryOp::FDiv) if func.as_float(func.arg(inst, 0)) == Some(1.0) => {
            Some(Flags::APPROXIMATE | Flags::ALLOW_RECIPROCAL)
        }
        _ => None,
    }
}
