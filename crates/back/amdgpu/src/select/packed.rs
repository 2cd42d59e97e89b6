//! Operations on several lanes of a vector at once: logic on whole words, 16-bit arithmetic from gfx9 on, and
//! floats on gfx90a and gfx942.

use ir::{BinaryOp, Function, Intrinsic, Op, Type, Value};

use super::Selector;
use crate::mir::Opcode::{self, *};
use crate::mir::{Detail, Operand, Options, Words, imm, imm64};
use crate::target::Target;
use crate::{Features, Generation};

/// What a processor can do to several lanes at once. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Logic,
    Halves,
    Floats,
}

impl Level {
    fn of(target: Target) -> Level {
        match target.since(Generation::Gfx9) {
            true if target.has(Features::CDNA2) => Level::Floats,
            true => Level::Halves,
            false => Level::Logic,
        }
    }
}

fn opcode(level: Level, func: &Function, inst: Value) -> Option<Opcode> {
    use {BinaryOp::*, Intrinsic::*};
    let ty = func.ty(inst);
    if !ty.is_vector() {
        return None;
    }
    let (needed, op) = match (ty.scalar(), func.op(inst)) {
        (Type::I8 | Type::I16, Op::Binary(And)) => (Level::Logic, VAndB32),
        (Type::I8 | Type::I16, Op::Binary(Or)) => (Level::Logic, VOrB32),
        (Type::I8 | Type::I16, Op::Binary(Xor)) => (Level::Logic, VXorB32),
        (Type::I16, Op::Binary(Add) | Op::Intrinsic(UAddSat)) => (Level::Halves, VPkAddU16),
        (Type::I16, Op::Binary(Sub) | Op::Intrinsic(USubSat)) => (Level::Halves, VPkSubU16),
        (Type::I16, Op::Intrinsic(SAddSat)) => (Level::Halves, VPkAddI16),
        (Type::I16, Op::Intrinsic(SSubSat)) => (Level::Halves, VPkSubI16),
        (Type::I16, Op::Binary(Mul)) => (Level::Halves, VPkMulLo),
        (Type::I16, Op::Binary(Shl)) => (Level::Halves, VPkLshlB16),
        (Type::I16, Op::Binary(LShr)) => (Level::Halves, VPkLshrB16),
        (Type::I16, Op::Binary(AShr)) => (Level::Halves, VPkAshrI16),
        (Type::I16, Op::Intrinsic(SMin)) => (Level::Halves, VPkMinI16),
        (Type::I16, Op::Intrinsic(SMax)) => (Level::Halves, VPkMaxI16),
        (Type::I16, Op::Intrinsic(UMin)) => (Level::Halves, VPkMinU16),
        (Type::I16, Op::Intrinsic(UMax)) => (Level::Halves, VPkMaxU16),
        (Type::Half, Op::Binary(FAdd | FSub)) => (Level::Halves, VPkAddF16),
        (Type::Half, Op::Binary(FMul)) => (Level::Halves, VPkMulF16),
        (Type::Half, Op::Intrinsic(Fma | FMulAdd)) => (Level::Halves, VPkFmaF16),
        (Type::Float, Op::Binary(FAdd | FSub)) => (Level::Floats, VPkAddF32),
        (Type::Float, Op::Binary(FMul)) => (Level::Floats, VPkMulF32),
        (Type::Float, Op::Intrinsic(Fma | FMulAdd)) => (Level::Floats, VPkFmaF32),
        _ => return None,
    };
    (needed <= level && ty.lanes().is_multiple_of(if ty.scalar() == Type::I8 { 4 } else { 2 })).then_some(op)
}

pub(crate) fn has_packed_form(target: Target, func: &Function, inst: Value) -> bool {
    opcode(Level::of(target), func, inst).is_some()
}

fn stays_whole(level: Level, func: &Function, inst: Value) -> bool {
    let (ty, args) = (func.ty(inst), func.args(inst));
    if func.is_phi(inst) {
        return ty.bits() < 32 && args.iter().any(|&arg| opcode(level, func, arg).is_some());
    }
    // Integers whose lanes are all apart already are not worth putting together.
    let is_whole = |&arg: &Value| func.op(arg) != Op::Compose && !func.op(arg).is_constant();
    opcode(level, func, inst).is_some() && (ty.scalar().is_float() || args.iter().any(is_whole))
}

/// Tells the instructions that should stay on vectors.
pub(crate) fn packable(target: Target) -> fn(&Function, Value) -> bool {
    match Level::of(target) {
        Level::Logic => |func, inst| stays_whole(Level::Logic, func, inst),
        Level::Halves => |func, inst| stays_whole(Level::Halves, func, inst),
        Level::Floats => |func, inst| stays_whole(Level::Floats, func, inst),
    }
}

impl Selector<'_> {
    pub(super) fn packed(&mut self, inst: Value) -> Option<Words> {
        let op = opcode(Level::of(self.target), self.func, inst)?;
        let args: Vec<Words> = self.func.args(inst).iter().map(|&arg| self.words(arg)).collect();
        let (width, mut result) = (1 + usize::from(op.results() == b"q"), Words::new());
        for start in (0..args[0].len()).step_by(width) {
            let mut operands: Vec<Operand> = args.iter().map(|words| Operand::of(&words[start..][..width])).collect();
            result.extend_from_slice(&self.packed_part(op, self.func.op(inst), &mut operands));
        }
        Some(result)
    }

    fn packed_part(&mut self, op: Opcode, source: Op, operands: &mut [Operand]) -> Operand {
        use Intrinsic::*;
        let (left, right, mut options) = (operands[0], operands[1], Options::empty());
        match source {
            Op::Binary(BinaryOp::And) => return self.and(left, right),
            Op::Binary(BinaryOp::Or) => return self.or(left, right),
            Op::Binary(BinaryOp::Xor) => return self.xor(left, right),
            Op::Binary(shift) if shift.is_shift() => operands.reverse(),
            Op::Binary(BinaryOp::FSub) => {
                operands[1] = match right.as_constant() {
                    Some(_) if right.is_wide() => self.xor(right, imm64(1 << 63 | 1 << 31)),
                    Some(_) => self.xor(right, imm(1 << 31 | 1 << 15)),
                    None => right.negated(),
                }
            }
            Op::Intrinsic(SAddSat | UAddSat | SSubSat | USubSat) => options = Options::CLAMP,
            _ => {}
        }
        for pair in operands.iter_mut().filter(|pair| pair.is_wide() && pair[0].is_same(pair[1])) {
            *pair = pair.high();
        }
        self.op_with(op, operands, Detail::None, options)[0]
    }
}
