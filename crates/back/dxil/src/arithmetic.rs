//! Operations on numbers, at the accuracy that the source asks for.

use ir::{BinaryOp, CastOp, Flags, FloatPredicate, Function, Intrinsic, Type, Value};

use crate::lowering::Lowering;
use crate::operations::Operation;

/// Whether Direct3D's own division and square root will do. They are as coarse as OpenCL allows by default.
fn may_round_badly(func: &Function, inst: Value) -> bool {
    func.ty(inst).scalar() != Type::Float
        || func.flags(inst).intersects(Flags::OPENCL_ACCURACY | Flags::APPROXIMATE)
        || crate::hlsl::stage(func).is_some()
}

pub(crate) fn lanewise_operation(func: &Function, inst: Value, intrinsic: Intrinsic) -> Option<Operation> {
    let (lane, flags) = (func.ty(inst).scalar(), func.flags(inst));
    Some(match intrinsic {
        _ if lane.bits() > 64 => return None,
        Intrinsic::SMax => Operation::IMax,
        Intrinsic::SMin => Operation::IMin,
        Intrinsic::UMax => Operation::UMax,
        Intrinsic::UMin => Operation::UMin,
        Intrinsic::FAbs => Operation::FAbs,
        Intrinsic::FMax => Operation::FMax,
        Intrinsic::FMin => Operation::FMin,
        Intrinsic::FMulAdd => Operation::FMad,
        Intrinsic::Fma if lane == Type::Double => Operation::Fma,
        _ if lane == Type::Double => return None,
        Intrinsic::BitReverse => Operation::Bfrev,
        Intrinsic::Ctpop => Operation::Countbits,
        Intrinsic::Cttz => Operation::FirstbitLo,
        Intrinsic::Ctlz => Operation::FirstbitHi,
        Intrinsic::Rint => Operation::RoundNe,
        Intrinsic::Floor => Operation::RoundNi,
        Intrinsic::Ceil => Operation::RoundPi,
        Intrinsic::Trunc => Operation::RoundZ,
        Intrinsic::Sqrt if may_round_badly(func, inst) => Operation::Sqrt,
        Intrinsic::Rsqrt => Operation::Rsqrt,
        _ if !flags.contains(Flags::APPROXIMATE) => return None,
        Intrinsic::Cos => Operation::Cos,
        Intrinsic::Sin => Operation::Sin,
        Intrinsic::Tan => Operation::Tan,
        Intrinsic::Acos => Operation::Acos,
        Intrinsic::Asin => Operation::Asin,
        Intrinsic::Atan => Operation::Atan,
        Intrinsic::Cosh => Operation::Hcos,
        Intrinsic::Sinh => Operation::Hsin,
        Intrinsic::Tanh => Operation::Htan,
        Intrinsic::Exp2 => Operation::Exp,
        Intrinsic::Log2 => Operation::Log,
        _ => return None,
    })
}

impl Lowering<'_, '_> {
    pub(crate) fn number_intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) -> Value {
        let mut operation = lanewise_operation(self, inst, intrinsic).expect("other intrinsics are expanded");
        let (ty, flags, mut args) = (self.ty(inst), self.flags(inst), self.copy_args(inst));
        if operation == Operation::FMin
            && self.as_float(args[1]) == Some(1.0)
            && Operation::FMax.gives(self, args[0])
            && self.as_bits(self.arg(args[0], 2)) == Some(0)
        {
            (operation, args) = (Operation::Saturate, [self.arg(args[0], 1)][..].into());
        }
        let sees_subnormals =
            ty == Type::Float && self.interface.keeps_subnormals && !flags.contains(Flags::APPROXIMATE);
        if sees_subnormals && matches!(intrinsic, Intrinsic::Sqrt | Intrinsic::Rsqrt) {
            return self.root_of_any_size(operation, args[0], flags);
        }
        let result = self.call(operation, ty, &args);
        self.set_flags(result, flags);
        match intrinsic {
            Intrinsic::Ctlz | Intrinsic::Cttz => {
                let width = self.i32(ty.bits() as i32);
                let count = self.call(Operation::UMin, Type::I32, &[result, width]);
                self.cast(CastOp::ZExt, count, ty)
            }
            Intrinsic::Rsqrt if ty == Type::Float && !flags.contains(Flags::APPROXIMATE) && !self.interface.is_hlsl => {
                self.refine_rsqrt(args[0], result)
            }
            Intrinsic::Floor if sees_subnormals => self.step_past_subnormal(result, FloatPredicate::Ogt, args[0], -1.0),
            Intrinsic::Ceil if sees_subnormals => self.step_past_subnormal(result, FloatPredicate::Olt, args[0], 1.0),
            _ => self.cast(CastOp::ZExt, result, ty),
        }
    }

    /// `Round_ni` and `Round_pi` take a subnormal for zero, which leaves their result on the wrong side of it.
    fn step_past_subnormal(&mut self, rounded: Value, wrong_side: FloatPredicate, x: Value, right: f64) -> Value {
        let is_wrong = self.fcmp(wrong_side, rounded, x);
        let right = self.float_like(x, right);
        self.select(is_wrong, right, rounded)
    }

    /// `Sqrt` and `Rsqrt` take a subnormal for zero, so a tiny operand is scaled up, and its result back.
    fn root_of_any_size(&mut self, operation: Operation, x: Value, flags: Flags) -> Value {
        const ROOT_OF_SCALE: f64 = 65536.0;
        let least_normal = self.float_like(x, Type::Float.least_normal());
        let is_tiny = self.fcmp(FloatPredicate::Olt, x, least_normal);
        let scale_if_tiny = |this: &mut Self, value: Value, factor: f64| {
            let [factor, one] = [factor, 1.0].map(|number| this.float_like(x, number));
            let factor = this.select(is_tiny, factor, one);
            this.binary(BinaryOp::FMul, value, factor)
        };
        let scaled = scale_if_tiny(self, x, ROOT_OF_SCALE * ROOT_OF_SCALE);
        let root = self.call(operation, Type::Float, &[scaled]);
        self.set_flags(root, flags);
        if operation == Operation::Sqrt {
            return scale_if_tiny(self, root, 1.0 / ROOT_OF_SCALE);
        }
        let refined = self.refine_rsqrt(scaled, root);
        scale_if_tiny(self, refined, ROOT_OF_SCALE)
    }

    /// One step of Newton's iteration takes Direct3D's 21 bits to within the 2 ULP that OpenCL allows.
    fn refine_rsqrt(&mut self, x: Value, estimate: Value) -> Value {
        let [one, half] = [1.0, 0.5].map(|number| self.float_like(x, number));
        let root = self.binary(BinaryOp::FMul, x, estimate);
        let nearly_one = self.binary(BinaryOp::FMul, root, estimate);
        let (error, slope) =
            (self.binary(BinaryOp::FSub, one, nearly_one), self.binary(BinaryOp::FMul, estimate, half));
        let refined = self.call(Operation::FMad, Type::Float, &[slope, error, estimate]);
        // An estimate of zero or infinity is exact, and makes the error a NaN or infinite.
        let bound = self.float_like(x, -1.0);
        let is_ordinary = self.fcmp(FloatPredicate::Ogt, error, bound);
        self.select(is_ordinary, refined, estimate)
    }

    /// A quotient of doubles rounds to the right float.
    pub(crate) fn exact_division(&mut self, inst: Value) -> Option<Value> {
        if !passes::has_exact_division(self, inst) || self.interface.is_hlsl {
            return None;
        }
        let [left, right] = self.operands(inst).map(|arg| self.cast(CastOp::FpExt, arg, Type::Double));
        let quotient = self.binary(BinaryOp::FDiv, left, right);
        Some(self.cast(CastOp::FpTrunc, quotient, Type::Float))
    }
}
