//! Arithmetic, comparisons and conversions.

use ir::{BinaryOp, CastOp, Flags, FloatPredicate, IntPredicate, Type, Value};

use super::Body;
use crate::extended;
use crate::layout::carrier;
use crate::opcodes::Opcode;
use crate::writer::operands;

impl Body<'_, '_> {
    pub(super) fn binary(&mut self, inst: Value, op: BinaryOp) {
        let (func, [left, right]) = (self.func, self.func.operands(inst));
        let is_logic = func.ty(inst).scalar() == Type::BOOL;
        let opcode = match op {
            BinaryOp::Xor if func.as_int(right) == Some(-1) => {
                return self.forward(inst, if is_logic { Opcode::LogicalNot } else { Opcode::Not }, &[left]);
            }
            BinaryOp::Sub if func.as_int(left) == Some(0) => return self.forward(inst, Opcode::SNegate, &[right]),
            BinaryOp::Add if let Some(product) = self.pairs.partner(inst) => return self.multiply_add(inst, product),
            // Constants have no sign, so that adding -1 would show as adding 4294967295.
            BinaryOp::Add
                if let Some(addend @ ..0) = func.as_int(right).filter(|_| matches!(func.ty(inst), Type::Int(8..))) =>
            {
                let (left, taken) = (self.id(left), self.emitter.scalar(func.ty(inst), addend.unsigned_abs()));
                return self.define(inst, Opcode::ISub, operands![left, taken]);
            }
            BinaryOp::FDiv if let Some(prefix) = extended::coarse_prefix(func, inst) => {
                return match func.as_float(left) {
                    Some(1.0) => self.call_library(inst, &format!("{prefix}recip"), &[right]),
                    _ => self.call_library(inst, &format!("{prefix}divide"), &[left, right]),
                };
            }
            BinaryOp::And if is_logic => Opcode::LogicalAnd,
            BinaryOp::Or if is_logic => Opcode::LogicalOr,
            BinaryOp::Xor if is_logic => Opcode::LogicalNotEqual,
            _ => BINARY[op as usize],
        };
        self.forward(inst, opcode, &[left, right]);
        let allowed = FAST_MATH.iter().filter(|&&(flags, _)| op.is_float() && func.flags(inst).contains(flags));
        if let Some(mode) = allowed.map(|&(_, word)| word.to_owned()).reduce(|mode, word| mode + "|" + &word) {
            let id = self.id(inst);
            self.emitter.decorate(operands![id, "FPFastMathMode", &*mode]);
        }
    }

    pub(super) fn compare_integers(&mut self, inst: Value, predicate: IntPredicate) {
        let args @ [left, right] = self.func.operands(inst);
        let (opcode, index) = (INTEGER_COMPARISONS[predicate as usize], predicate as usize);
        match self.func.ty(left).scalar() {
            Type::Ptr(_) if self.emitter.has_1_4 && predicate.is_equality() => {
                let pointee = self.pointee(if self.func.op(left).is_constant() { right } else { left });
                let [left, right] = args.map(|arg| self.operand(arg, pointee));
                self.define(inst, [Opcode::PtrEqual, Opcode::PtrNotEqual][index], operands![left, right]);
            }
            Type::Ptr(_) => {
                let [left, right] = args.map(|arg| self.address_of(arg));
                self.define(inst, opcode, operands![left, right]);
            }
            _ => self.forward(inst, opcode, &args),
        }
    }

    pub(super) fn compare_floats(&mut self, inst: Value, predicate: FloatPredicate) {
        match self.func.operands(inst) {
            [left, right] if predicate == FloatPredicate::Uno && left == right => {
                self.forward(inst, Opcode::IsNan, &[left])
            }
            args => self.forward(inst, FLOAT_COMPARISONS[predicate as usize - 1], &args),
        }
    }

    pub(super) fn cast(&mut self, inst: Value, op: CastOp) {
        let (from, to) = (self.func.ty(self.func.arg(inst, 0)), self.func.ty(inst));
        let opcode = match op {
            CastOp::ZExt | CastOp::SExt if carrier(from) != from => return self.extend_odd(inst, op == CastOp::SExt),
            CastOp::Trunc if carrier(to) == from => Opcode::CopyObject,
            CastOp::Trunc | CastOp::ZExt => Opcode::UConvert,
            CastOp::SExt => Opcode::SConvert,
            CastOp::FpTrunc | CastOp::FpExt => Opcode::FConvert,
            CastOp::FpToUi => Opcode::ConvertFToU,
            CastOp::FpToSi => Opcode::ConvertFToS,
            CastOp::UiToFp => Opcode::ConvertUToF,
            CastOp::SiToFp => Opcode::ConvertSToF,
            CastOp::PtrToInt => Opcode::ConvertPtrToU,
            CastOp::IntToPtr => Opcode::ConvertUToPtr,
            CastOp::Bitcast => Opcode::Bitcast,
            CastOp::AddrSpaceCast => return self.change_space(inst),
        };
        let [value] = self.ids(inst);
        self.define(inst, opcode, operands![value]);
    }

    fn extend_odd(&mut self, inst: Value, is_signed: bool) {
        let (from, to, [mut value]) = (self.func.ty(self.func.arg(inst, 0)), self.func.ty(inst), self.ids(inst));
        if carrier(from) != to {
            value = self.step(to, Opcode::UConvert, operands![value]);
        }
        let spare = self.emitter.scalar(to, (to.bits() - from.bits()).into());
        let raised = self.step(to, Opcode::ShiftLeftLogical, operands![value, spare]);
        let lower = if is_signed { Opcode::ShiftRightArithmetic } else { Opcode::ShiftRightLogical };
        self.define(inst, lower, operands![raised, spare]);
    }
}

/// There is no such table for integers: where the IR's promise not to wrap is broken, as it may be in code that was
/// moved out of a branch, only the result is lost, but in SPIR-V all behaviour would be undefined.
const FAST_MATH: [(Flags, &str); 5] = [
    (Flags::NO_NANS, "NotNaN"),
    (Flags::NO_INFINITIES, "NotInf"),
    (Flags::NO_SIGNED_ZEROS, "NSZ"),
    (Flags::ALLOW_RECIPROCAL, "AllowRecip"),
    (Flags::FAST, "Fast"),
];

/// In the order of [`BinaryOp`].
const BINARY: [Opcode; 17] = {
    use Opcode::*;
    [
        IAdd,
        ISub,
        IMul,
        UDiv,
        SDiv,
        UMod,
        SRem,
        ShiftLeftLogical,
        ShiftRightLogical,
        ShiftRightArithmetic,
        BitwiseAnd,
        BitwiseOr,
        BitwiseXor,
        FAdd,
        FSub,
        FMul,
        FDiv,
    ]
};

/// In the order of [`IntPredicate`].
const INTEGER_COMPARISONS: [Opcode; 10] = {
    use Opcode::*;
    [
        IEqual,
        INotEqual,
        UGreaterThan,
        UGreaterThanEqual,
        ULessThan,
        ULessThanEqual,
        SGreaterThan,
        SGreaterThanEqual,
        SLessThan,
        SLessThanEqual,
    ]
};

/// In the order of [`FloatPredicate`], without `false` and `true`.
const FLOAT_COMPARISONS: [Opcode; 14] = {
    use Opcode::*;
    [
        FOrdEqual,
        FOrdGreaterThan,
        FOrdGreaterThanEqual,
        FOrdLessThan,
        FOrdLessThanEqual,
        FOrdNotEqual,
        Ordered,
        Unordered,
        FUnordEqual,
        FUnordGreaterThan,
        FUnordGreaterThanEqual,
        FUnordLessThan,
        FUnordLessThanEqual,
        FUnordNotEqual,
    ]
};
