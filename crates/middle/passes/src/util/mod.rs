//! Tools that several passes use.

mod alias;
mod bits;
mod copies;
mod cycles;
mod derived;
mod phis;

pub(crate) use alias::{Extension, Index};
pub use alias::{Location, underlying_object};
pub use bits::regroup;
pub(crate) use bits::{extract_bits, from_bits, join_bits, to_bits};
pub use copies::Copies;
pub(crate) use copies::{ValueMap, clone_inst};
pub(crate) use cycles::cycles;
pub(crate) use derived::Derived;
pub(crate) use phis::{PhiIndex, split_phis};

use ir::{BinaryOp, Function, Op, Traits, Value};

/// Whether an instruction can run where the program did not ask for it.
/// Division is left out because the processors that run SPIR-V and HSAIL may trap on it.
pub(crate) fn can_speculate(func: &Function, inst: Value) -> bool {
    match func.op(inst) {
        Op::Binary(op) if op.is_integer_division() => func.as_int(func.arg(inst, 1)).is_some_and(|divisor| divisor > 0),
        Op::Intrinsic(intrinsic) => !intrinsic.traits().intersects(Traits::READS | Traits::WRITES | Traits::CONVERGENT),
        Op::Binary(_) | Op::FNeg | Op::ICmp(_) | Op::FCmp(_) | Op::Cast(_) | Op::Select | Op::Freeze | Op::Gep(_) => {
            true
        }
        Op::Compose | Op::ExtractElement | Op::InsertElement | Op::ShuffleVector => true,
        Op::ExtractValue(_) | Op::InsertValue(_) => true,
        _ => false,
    }
}

/// Whether the result depends on the operands alone.
pub(crate) fn is_pure(func: &Function, inst: Value) -> bool {
    matches!(func.op(inst), Op::Binary(_)) || can_speculate(func, inst)
}

/// Roughly how many machine instructions an instruction becomes.
pub(crate) fn cost(func: &Function, inst: Value) -> u32 {
    use ir::Intrinsic::{Ldexp, Sqrt};
    let per_lane = match func.op(inst) {
        Op::Phi | Op::Jump | Op::Freeze | Op::Compose | Op::ShuffleVector | Op::FNeg => 0,
        Op::ExtractElement | Op::InsertElement | Op::ExtractValue(_) | Op::InsertValue(_) => 0,
        Op::Cast(ir::CastOp::Bitcast | ir::CastOp::Trunc | ir::CastOp::ZExt) => 0,
        Op::Binary(op) if op.is_integer_division() => {
            if func.op(func.arg(inst, 1)).is_constant() {
                4
            } else {
                24
            }
        }
        Op::Binary(BinaryOp::FDiv) | Op::Intrinsic(Sqrt) => 8,
        Op::Binary(BinaryOp::FRem) | Op::Call(_) => 24,
        Op::Intrinsic(intrinsic) if intrinsic > Ldexp && intrinsic.traits().contains(Traits::LANEWISE) => 24,
        Op::Load(_) | Op::Store(_) => return 1,
        _ => 1,
    };
    per_lane * u32::from(func.ty(inst).lanes())
}
