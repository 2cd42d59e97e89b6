//! Arithmetic on two lanes of a vector at once: halves from gfx9 on, and floats on gfx90a and gfx942.

use ir::{BinaryOp, Function, Intrinsic, Op, Type, Value};

use super::Selector;
use crate::mir::Opcode::{self, *};
use crate::mir::{Operand, Words, imm};
use crate::target::Target;
use crate::{Features, Generation};

fn opcodes(func: &Function, inst: Value) -> Option<[Opcode; 2]> {
    match func.op(inst) {
        _ if !func.ty(inst).is_vector() || !func.ty(inst).lanes().is_multiple_of(2) => None,
        Op::Binary(BinaryOp::FAdd | BinaryOp::FSub) => Some([VPkAddF16, VPkAddF32]),
        Op::Binary(BinaryOp::FMul) => Some([VPkMulF16, VPkMulF32]),
        Op::Intrinsic(Intrinsic::Fma | Intrinsic::FMulAdd) => Some([VPkFmaF16, VPkFmaF32]),
        _ => None,
    }
}

/// Tells the instructions that should stay on vectors.
pub(crate) fn packable(target: Target) -> fn(&Function, Value) -> bool {
    if target.has(Features::CDNA2) {
        |func, inst| matches!(func.ty(inst).scalar(), Type::Half | Type::Float) && opcodes(func, inst).is_some()
    } else if target.since(Generation::Gfx9) {
        |func, inst| func.ty(inst).scalar() == Type::Half && opcodes(func, inst).is_some()
    } else {
        |_, _| false
    }
}

impl Selector<'_> {
    pub(super) fn packed(&mut self, inst: Value) -> Option<Words> {
        let func = self.func;
        let is_single = func.ty(inst).scalar() == Type::Float;
        let (op, width) = (opcodes(func, inst)?[usize::from(is_single)], 1 + usize::from(is_single));
        let args: Vec<Words> = func.args(inst).iter().map(|&arg| self.words(arg)).collect();
        let mut result = Words::new();
        for start in (0..args[0].len()).step_by(width) {
            let mut operands: Vec<Operand> =
                args.iter().map(|words| self.distinct(Operand::of(&words[start..start + width]))).collect();
            if func.op(inst) == Op::Binary(BinaryOp::FSub) {
                operands[1] = match operands[1].as_constant() {
                    Some(_) if is_single => self.xor(operands[1], crate::mir::imm64(1 << 63 | 1 << 31)),
                    Some(_) => self.xor(operands[1], imm(1 << 31 | 1 << 15)),
                    None => operands[1].negated(),
                };
            }
            result.extend_from_slice(&self.op(op, &operands));
        }
        Some(result)
    }

    /// Two lanes with one value still need two registers. The copy is shared by all that use them.
    fn distinct(&mut self, pair: Operand) -> Operand {
        if pair.is_wide() && pair[0].is_temp() && pair[0] == pair[1] {
            pair.with_high(self.either(SMovB32, VMovB32, &[pair.low()]))
        } else {
            pair
        }
    }
}
