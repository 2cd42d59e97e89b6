//! The `float` arithmetic of gfx12's scalar unit, which keeps uniform values out of VGPRs.

use ir::{BinaryOp, CastOp, FloatPredicate, Function, Intrinsic, Op, Type, Value};

use super::Selector;
use crate::Features;
use crate::mir::Opcode::{self, *};
use crate::mir::{Detail, Operand, Options};

/// Whether an operation on scalars gives a scalar. A wrong answer only costs a copy.
pub(crate) fn has_scalar_float_form(func: &Function, inst: Value) -> bool {
    use CastOp::{FpToSi, FpToUi, SiToFp, UiToFp};
    use {BinaryOp::*, Intrinsic::*};
    let is_listed = matches!(
        func.op(inst),
        Op::Binary(FAdd | FSub | FMul)
            | Op::FCmp(_)
            | Op::Cast(SiToFp | UiToFp | FpToSi | FpToUi)
            | Op::Intrinsic(Fma | FMulAdd | FMin | FMax | Floor | Ceil | Trunc | Rint)
    );
    let fits = |&value: &Value| matches!(func.ty(value), Type::Float | Type::I32 | Type::BOOL);
    is_listed && func.args(inst).iter().chain([&inst]).all(fits)
}

fn scalar_form(op: Opcode) -> Option<Opcode> {
    Some(match op {
        VAddF32 => SAddF32,
        VSubF32 => SSubF32,
        VMulF32 => SMulF32,
        VFmaF32 => SFmacF32,
        VMinF32 => SMinF32,
        VMaxF32 => SMaxF32,
        VFloorF32 => SFloorF32,
        VCeilF32 => SCeilF32,
        VTruncF32 => STruncF32,
        VRndneF32 => SRndneF32,
        VCvtF32I32 => SCvtF32I32,
        VCvtF32U32 => SCvtF32U32,
        VCvtI32F32 => SCvtI32F32,
        VCvtU32F32 => SCvtU32F32,
        _ => return None,
    })
}

impl Selector<'_> {
    /// Does a vector operation on the scalar unit, if that has it and holds all its operands.
    pub(super) fn on_scalar_unit(&mut self, op: Opcode, operands: &[Operand]) -> Option<Operand> {
        let op = scalar_form(op).filter(|_| self.takes_scalar_floats(operands))?;
        let mut plain = [operands[0]; 3];
        for (plain, &operand) in plain.iter_mut().zip(operands) {
            *plain = self.without_modifiers(operand, Type::Float);
        }
        if op == SFmacF32 && !plain[2][0].is_temp() {
            plain[2] = self.fresh(SMovB32, &[plain[2]]);
        }
        let options = if op == SFmacF32 { Options::TIED } else { Options::empty() };
        Some(self.op_with(op, &plain[..operands.len()], Detail::None, options)[0])
    }

    fn takes_scalar_floats(&self, operands: &[Operand]) -> bool {
        self.target.has(Features::SCALAR_FLOAT) && operands.iter().all(|operand| operand.is_scalar())
    }

    /// Compares floats into SCC. Returns whether it could.
    pub(super) fn compare_scalar_floats(&mut self, inst: Value, predicate: FloatPredicate) -> bool {
        let values: [Value; 2] = self.func.operands(inst);
        if self.func.ty(values[0]) != Type::Float || matches!(predicate, FloatPredicate::False | FloatPredicate::True) {
            return false;
        }
        let operands = values.map(|value| self.get(value));
        let is_scalar = self.takes_scalar_floats(&operands);
        if is_scalar {
            self.fresh_op(SCmpF32, &operands, Detail::Float(predicate), Options::empty());
        }
        is_scalar
    }
}
