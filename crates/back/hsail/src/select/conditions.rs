//! Comparisons, and the opposite of a branch's condition.

use ir::{BinaryOp, FloatPredicate, Op, Type, Value};

use super::Selector;
use crate::machine::{Inversion, Operand, Opposite};
use crate::opcodes::Opcode;

/// In the order of [`FloatPredicate`], without `false` and `true`.
const FLOAT_TESTS: [&str; 14] =
    ["eq", "gt", "ge", "lt", "le", "ne", "num", "nan", "equ", "gtu", "geu", "ltu", "leu", "neu"];
const INTEGER_TESTS: [&str; 6] = ["eq", "ne", "gt", "ge", "lt", "le"];

impl Selector<'_, '_> {
    pub(super) fn compare(&mut self, inst: Value) -> Operand {
        let op = self.func.op(inst);
        let Some(suffix) = self.test(op, inst) else {
            return Operand::Immediate((op == Op::FCmp(FloatPredicate::True)).into(), Type::BOOL);
        };
        let sources = self.func.operands::<2>(inst).map(|arg| self.operand(arg));
        self.produce(Opcode::Cmp, suffix, 1, &sources)
    }

    /// The modifiers of the `cmp` that applies `op` to an instruction's operands, unless its answer is fixed.
    fn test(&self, op: Op, inst: Value) -> Option<String> {
        let (test, letter) = match op {
            Op::ICmp(predicate) => {
                (INTEGER_TESTS[predicate.unsigned() as usize], if predicate.is_signed() { 's' } else { 'u' })
            }
            Op::FCmp(predicate) => (*FLOAT_TESTS.get((predicate as usize).checked_sub(1)?)?, 'f'),
            _ => return None,
        };
        Some(format!("_{test}_b1{}", self.typed(letter, self.func.ty(self.func.arg(inst, 0)))))
    }

    /// How to negate a condition at no cost, by De Morgan's laws. That can be done if it is computed from
    /// comparisons, only branches read it, and nothing else reads any part of it.
    pub(super) fn inversion(&self, condition: Value) -> Option<Inversion> {
        let branches = Some(&self.branches[condition]).filter(|branches| !branches.is_empty())?;
        let (mut pending, mut changes) = (vec![(condition, branches.len())], Vec::new());
        while let Some((value, readers)) = pending.pop() {
            let (block, index) = self.condition_sites[value].filter(|_| self.use_counts[value] as usize == readers)?;
            let (opcode, suffix) = match self.func.op(value) {
                Op::ICmp(predicate) => (Opcode::Cmp, self.test(Op::ICmp(predicate.inverse()), value)?),
                Op::FCmp(predicate) => (Opcode::Cmp, self.test(Op::FCmp(predicate.inverse()), value)?),
                Op::Binary(op @ (BinaryOp::And | BinaryOp::Or)) => {
                    pending.extend(self.func.args(value).iter().map(|&part| (part, 1)));
                    (if op == BinaryOp::And { Opcode::Or } else { Opcode::And }, "_b1".to_owned())
                }
                _ => return None,
            };
            changes.push(Opposite { block, index, opcode, suffix });
        }
        Some(Inversion { changes, branches: branches.clone() })
    }
}
