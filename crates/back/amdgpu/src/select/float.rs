//! Float operations. Negations and absolute values become modifiers of operands.

use ir::{BinaryOp, Flags, FloatPredicate, Intrinsic, Op, Result, Type, Value, bail};

use super::Selector;
use crate::mir::Opcode::{self, *};
use crate::mir::{Marks, Operand, imm, imm64};
use crate::{Features, Generation};

pub(super) const fn float(value: f32) -> Operand {
    imm(value.to_bits())
}

pub(super) const fn double(value: f64) -> Operand {
    imm64(value.to_bits())
}

/// The sign bit, in the last word.
fn sign_bit(ty: Type) -> u32 {
    if ty == Type::Half { 1 << 15 } else { 1 << 31 }
}

impl Selector<'_> {
    /// Before gfx8, halves are computed as floats.
    fn promotes(&self, ty: Type) -> bool {
        ty == Type::Half && !self.target.since(Generation::Gfx8)
    }

    pub(super) fn by_precision(&self, ty: Type, [half, single, double]: [Opcode; 3]) -> Opcode {
        match ty {
            Type::Half if !self.promotes(ty) => half,
            Type::Double => double,
            _ => single,
        }
    }

    /// A float with the changes to its sign folded in.
    pub(super) fn modified(&mut self, mut value: Value) -> Operand {
        let mut modifiers = Marks::empty();
        for _ in 0..4 {
            match self.func.op(value) {
                Op::FNeg if !modifiers.contains(Marks::ABSOLUTE) => modifiers ^= Marks::NEGATE,
                Op::FNeg | Op::Intrinsic(Intrinsic::FAbs) => modifiers |= Marks::ABSOLUTE,
                _ => break,
            }
            value = self.func.arg(value, 0);
        }
        let operand = self.get(value).with_modifiers(modifiers);
        if operand.as_constant().is_some() { self.without_modifiers(operand, self.func.ty(value)) } else { operand }
    }

    /// An operand in the type that the operation is computed in.
    pub(super) fn float_operand(&mut self, inst: Value, index: usize) -> Operand {
        let value = self.func.arg(inst, index);
        let operand = self.modified(value);
        if self.promotes(self.func.ty(value)) { self.widen_half(operand) } else { operand }
    }

    pub(super) fn widen_half(&mut self, half: Operand) -> Operand {
        match half.as_constant() {
            Some(bits) => float(Type::Half.decode_float(bits) as f32),
            None => self.op(VCvtF32F16, &[half]),
        }
    }

    fn finish(&mut self, ty: Type, result: Operand) -> Operand {
        if self.promotes(ty) { self.op(VCvtF16F32, &[result]) } else { result }
    }

    pub(super) fn without_modifiers(&mut self, operand: Operand, ty: Type) -> Operand {
        let (modifiers, sign) = (operand.modifiers(), sign_bit(ty));
        let high = operand.with_modifiers(Marks::empty()).high();
        operand.with_high(match (modifiers.contains(Marks::NEGATE), modifiers.contains(Marks::ABSOLUTE)) {
            (false, false) => high,
            (true, false) => self.xor(high, imm(sign)),
            (false, true) => self.and(high, imm(sign - 1)),
            (true, true) => self.or(high, imm(sign)),
        })
    }

    /// A negation or an absolute value, for a user that takes no modifiers.
    pub(super) fn with_sign_applied(&mut self, inst: Value) -> Operand {
        let operand = self.modified(self.func.arg(inst, 0));
        let operand = if self.func.op(inst) == Op::FNeg { operand.negated() } else { operand.absolute() };
        self.without_modifiers(operand, self.func.ty(inst))
    }

    pub(super) fn float_binary(&mut self, inst: Value, op: BinaryOp) -> Result<Operand> {
        let (ty, flags) = (self.func.ty(inst), self.func.flags(inst));
        if ty.is_vector() || op == BinaryOp::FRem {
            bail!(self.span, "AMDGPU cannot compile this operation");
        }
        if op == BinaryOp::FDiv && ty == Type::Half {
            let [left, right] =
                self.func.operands(inst).map(|value| self.modified(value)).map(|half| self.widen_half(half));
            let quotient = self.float_division(ty, flags, left, right);
            return Ok(self.op(VCvtF16F32, &[quotient]));
        }
        let [left, right] = [0, 1].map(|index| self.float_operand(inst, index));
        let result = match op {
            BinaryOp::FDiv => self.float_division(ty, flags, left, right),
            BinaryOp::FMul => self.op(self.by_precision(ty, [VMulF16, VMulF32, VMulF64]), &[left, right]),
            BinaryOp::FAdd if let Some(fused) = self.contract(inst, [left, right]) => fused,
            BinaryOp::FSub if let Some(fused) = self.contract(inst, [left, right.negated()]) => fused,
            BinaryOp::FSub if ty != Type::Double => {
                self.op(self.by_precision(ty, [VSubF16, VSubF32, VSubF32]), &[left, right])
            }
            BinaryOp::FSub => self.op(VAddF64, &[left, right.negated()]),
            _ => self.op(self.by_precision(ty, [VAddF16, VAddF32, VAddF64]), &[left, right]),
        };
        Ok(self.finish(ty, result))
    }

    /// The instruction that multiplies and adds at the full rate, if there is one.
    fn fast_multiply_add(&self, ty: Type) -> Option<Opcode> {
        match ty {
            Type::Double => Some(VFmaF64),
            Type::Half => self.target.since(Generation::Gfx9).then_some(VFmaF16),
            _ if self.target.has(Features::FAST_FMA) => Some(VFmaF32),
            _ => self.target.subnormals.flushes_float.then_some(VMadF32),
        }
    }

    /// Fuses a sum with a product among its terms, where both allow it.
    fn contract(&mut self, sum: Value, terms: [Operand; 2]) -> Option<Operand> {
        let func = self.func;
        let op = self.fast_multiply_add(func.ty(sum)).filter(|_| func.flags(sum).contains(Flags::CONTRACT))?;
        let side = func.args(sum).iter().position(|&term| {
            func.op(term) == Op::Binary(BinaryOp::FMul)
                && func.flags(term).contains(Flags::CONTRACT)
                && self.uses[term] == 1
        })?;
        let [left, right] = [0, 1].map(|index| self.float_operand(func.arg(sum, side), index));
        let left = if terms[side].modifiers().is_empty() { left } else { left.negated() };
        Some(self.op(op, &[left, right, terms[1 - side]]))
    }

    pub(super) fn float_intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) -> Operand {
        use Intrinsic::*;
        let (ty, count) = (self.func.ty(self.func.arg(inst, 0)), self.func.args(inst).len());
        match intrinsic {
            FAbs => return self.with_sign_applied(inst),
            CopySign => {
                let [magnitude, sign] = [0, 1].map(|index| self.operand(inst, index));
                return magnitude.with_high(self.op(VBfi, &[imm(sign_bit(ty) - 1), magnitude.high(), sign.high()]));
            }
            _ => {}
        }
        let [x, y, z] = [0, 1, 2].map(|index| self.float_operand(inst, index.min(count - 1)));
        let flags = self.func.flags(inst);
        let (ops, operands): (_, &[Operand]) = match intrinsic {
            FMin => ([VMinF16, VMinF32, VMinF64], &[x, y]),
            FMax => ([VMaxF16, VMaxF32, VMaxF64], &[x, y]),
            Floor => ([VFloorF16, VFloorF32, VFloorF64], &[x]),
            Ceil => ([VCeilF16, VCeilF32, VCeilF64], &[x]),
            Trunc => ([VTruncF16, VTruncF32, VTruncF64], &[x]),
            Rint => ([VRndneF16, VRndneF32, VRndneF64], &[x]),
            Fma => ([VFmaF16, VFmaF32, VFmaF64], &[x, y, z]),
            FMulAdd => match self.fast_multiply_add(ty) {
                Some(op) => ([op; 3], &[x, y, z]),
                None => (
                    [VAddF16, VAddF32, VAddF64],
                    &[self.op(self.by_precision(ty, [VMulF16, VMulF32, VMulF64]), &[x, y]), z],
                ),
            },
            Ldexp => ([VLdexpF32, VLdexpF32, VLdexpF64], &[x, y]),
            Mantissa => return self.mantissa(x),
            Exponent => return self.exponent(x),
            Sqrt if ty == Type::Double => return self.double_square_root(x),
            Sqrt if ty == Type::Float && !flags.contains(Flags::APPROXIMATE) => return self.square_root(x, flags),
            Sqrt => ([VSqrtF16, VSqrtF32, VSqrtF64], &[x]),
            Rsqrt => ([VRsqF16, VRsqF32, VRsqF64], &[x]),
            Exp2 => ([VExpF32; 3], &[x]),
            Log2 => ([VLogF32; 3], &[x]),
            _ => {
                let mut turns = self.op(VMulF32, &[float(0.5 * std::f32::consts::FRAC_1_PI), x]);
                // Only gfx6 to gfx8 limit the angle, to 256 turns.
                if !self.target.since(Generation::Gfx9) {
                    turns = self.op(VFractF32, &[turns]);
                }
                ([if intrinsic == Sin { VSinF32 } else { VCosF32 }; 3], &[turns])
            }
        };
        let result = self.op(self.by_precision(ty, ops), operands);
        self.finish(ty, result)
    }

    fn square_root(&mut self, x: Operand, flags: Flags) -> Operand {
        let is_loose = flags.contains(Flags::OPENCL_ACCURACY);
        if is_loose && self.target.subnormals.flushes_float {
            return self.op(VSqrtF32, &[x]);
        }
        // The instruction takes no subnormals, and the residuals below must not be subnormal either.
        let is_tiny =
            self.float_mask(VCmpF32, FloatPredicate::Olt, x, imm(if is_loose { 0x0080_0000 } else { 0x0f80_0000 }));
        let up = self.choose(is_tiny, imm(64), imm(0));
        let x = self.op(VLdexpF32, &[x, up]);
        let estimate = self.op(VSqrtF32, &[x]);
        let mut root = estimate;
        if !is_loose {
            // The estimate is within 1 ULP. For zero and infinity the residuals are zero or NaN, and change nothing.
            for (step, is_better) in [(u32::MAX, FloatPredicate::Ole), (1, FloatPredicate::Ogt)] {
                let neighbour = self.add(estimate, imm(step));
                let residual = self.op(VFmaF32, &[neighbour.negated(), estimate, x]);
                let is_better = self.float_mask(VCmpF32, is_better, residual, imm(0));
                root = self.choose(is_better, neighbour, root);
            }
        }
        let down = self.op(VCndmask, &[float(1.0), float(1.0 / 4_294_967_296.0), is_tiny]);
        self.op(VMulF32, &[root, down])
    }

    /// Goldschmidt's iteration, with two last corrections for the rounding.
    fn double_square_root(&mut self, x: Operand) -> Operand {
        const ZERO_OR_INFINITY: u32 = 0x260;
        let is_tiny = self.float_mask(VCmpF64, FloatPredicate::Olt, x, imm64(1 << 60));
        let up = self.choose(is_tiny, imm(256), imm(0));
        let x = self.op(VLdexpF64, &[x, up]);
        let estimate = self.op(VRsqF64, &[x]);
        let mut root = self.op(VMulF64, &[x, estimate]);
        let half = self.op(VMulF64, &[estimate, double(0.5)]);
        let error = self.op(VFmaF64, &[half.negated(), root, double(0.5)]);
        root = self.op(VFmaF64, &[root, error, root]);
        let half = self.op(VFmaF64, &[half, error, half]);
        for _ in 0..2 {
            let residual = self.op(VFmaF64, &[root.negated(), root, x]);
            root = self.op(VFmaF64, &[residual, half, root]);
        }
        let down = self.choose(is_tiny, imm(-128i32 as u32), imm(0));
        root = self.op(VLdexpF64, &[root, down]);
        let is_own_root = self.op(VClassF64, &[x, imm(ZERO_OR_INFINITY)]);
        self.choose(is_own_root, x, root)
    }
}
