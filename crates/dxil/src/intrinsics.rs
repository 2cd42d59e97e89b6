//! Turns intrinsics and fences into `dx.op` calls.

use ir::{
    BinaryOp, CastOp, Flags, Function, GroupMode, GroupOp, Intrinsic, Op, Operands, Result, Rewrite, Scope, Traits,
    Type, Value,
};

use crate::arguments::{DIMENSIONS_WORD, GLOBAL_OFFSET_WORD, GROUP_COUNT_WORD};
use crate::operations::Operation;
use crate::shader::{Lowering, Shader};

/// The bits of a barrier's mode.
const WAIT_FOR_GROUP: i32 = 1;
const ORDER_UAVS: i32 = 2;
const ORDER_GROUPSHARED: i32 = 8;

/// Whether DXIL has operations for an intrinsic or `frem`.
pub(crate) fn is_native(func: &Function, inst: Value) -> bool {
    let Op::Intrinsic(intrinsic) = func.op(inst) else { return false };
    match intrinsic {
        Intrinsic::GroupFold | Intrinsic::GroupRead => func.constant_arg(inst, 0) == Scope::SubGroup as u64,
        _ if !intrinsic.traits().contains(Traits::LANEWISE) => true,
        _ => lanewise_operation(func, inst, intrinsic).is_some(),
    }
}

pub(crate) fn has_wave_fold(operation: GroupOp, mode: GroupMode, ty: Type) -> bool {
    match mode {
        GroupMode::Reduce => ty.bits() != 1 || matches!(operation, GroupOp::And | GroupOp::Or),
        _ => ty.bits() != 1 && matches!(operation, GroupOp::Add | GroupOp::Mul),
    }
}

fn lanewise_operation(func: &Function, inst: Value, intrinsic: Intrinsic) -> Option<Operation> {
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
        Intrinsic::Sqrt => Operation::Sqrt,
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

pub(crate) fn lower_intrinsics(shader: &mut Shader) -> Result {
    shader.rewrite(&mut |lowering, inst| match lowering.op(inst) {
        Op::Intrinsic(intrinsic) => lowering.intrinsic(inst, intrinsic),
        Op::Call(callee) => lowering.hlsl_intrinsic(inst, callee),
        Op::Fence(..) => Ok(lowering.barrier(ORDER_UAVS | ORDER_GROUPSHARED)),
        Op::Binary(BinaryOp::FDiv) => Ok(lowering.exact_division(inst).into()),
        _ => Ok(Rewrite::Keep),
    })
}

impl Lowering<'_, '_> {
    fn intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) -> Result<Rewrite> {
        let (ty, args) = (self.ty(inst), self.copy_args(inst));
        Ok(Rewrite::Replace(match intrinsic {
            Intrinsic::Barrier => {
                let fences = self.constant_arg(inst, 1);
                let wait = if self.constant_arg(inst, 0) > Scope::SubGroup as u64 { WAIT_FOR_GROUP } else { 0 };
                // A barrier must order some memory.
                let groupshared = if fences & 1 != 0 || fences == 0 { ORDER_GROUPSHARED } else { 0 };
                return Ok(self.barrier(wait | groupshared | if fences > 1 { ORDER_UAVS } else { 0 }));
            }
            Intrinsic::Trap => {
                // The nearest thing is to end the thread. The branch keeps what follows well formed.
                let ([trap, rest], always) =
                    ([Some("trap".into()), None].map(|name| self.add_block(name)), self.bool(true));
                self.branch(always, trap, rest);
                self.block = trap;
                self.ret(None);
                self.block = rest;
                return Ok(Rewrite::Remove);
            }
            Intrinsic::NarrowPointer => return Ok(Rewrite::Keep),
            Intrinsic::GroupFold => self.wave_fold(inst),
            Intrinsic::GroupRead => {
                let lane = self.resize(args[2], Type::I32, false);
                self.call(Operation::WaveReadLaneAt, ty, &[args[1], lane])
            }
            Intrinsic::ReadFirst => self.call(Operation::WaveReadLaneFirst, ty, &args),
            Intrinsic::Ballot => {
                let words = self.call(Operation::WaveActiveBallot, Type::Void, &args);
                let words: Operands = (0..4).map(|index| self.field(words, index)).collect();
                let count = ty.bits() as usize * usize::from(ty.lanes()) / 32;
                let lanes = self.regroup(&words[..count], ty.scalar());
                if ty.is_vector() { self.compose(ty, &lanes) } else { lanes[0] }
            }
            _ if intrinsic.traits().contains(Traits::LANEWISE) => self.number_intrinsic(inst, intrinsic),
            _ => match self.geometry(intrinsic, args.first().copied()) {
                Some(word) => self.resize(word, ty, false),
                None => return self.image_intrinsic(inst, intrinsic),
            },
        }))
    }

    fn number_intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) -> Value {
        let operation = lanewise_operation(self, inst, intrinsic).expect("other intrinsics are expanded");
        let (ty, args) = (self.ty(inst), self.copy_args(inst));
        let mut result = self.call(operation, ty, &args);
        if matches!(intrinsic, Intrinsic::Ctlz | Intrinsic::Cttz) {
            let width = self.i32(ty.bits() as i32);
            result = self.call(Operation::UMin, Type::I32, &[result, width]);
        }
        self.cast(CastOp::ZExt, result, ty)
    }

    /// Direct3D's division is as coarse as OpenCL allows, but a quotient of doubles rounds to the right float.
    fn exact_division(&mut self, inst: Value) -> Option<Value> {
        let may_be_coarse = Flags::OPENCL_ACCURACY | Flags::APPROXIMATE | Flags::ALLOW_RECIPROCAL;
        if self.ty(inst) != Type::Float || self.flags(inst).intersects(may_be_coarse) || self.interface.is_hlsl {
            return None;
        }
        let [left, right] = self.operands(inst).map(|arg| self.cast(CastOp::FpExt, arg, Type::Double));
        let quotient = self.binary(BinaryOp::FDiv, left, right);
        Some(self.cast(CastOp::FpTrunc, quotient, Type::Float))
    }

    pub(crate) fn barrier(&mut self, mode: i32) -> Rewrite {
        let mode = self.i32(mode);
        self.call(Operation::Barrier, Type::Void, &[mode]);
        Rewrite::Remove
    }

    pub(crate) fn launch_word(&mut self, index: u64) -> Value {
        let buffer = self.launch_buffer();
        self.constant_word(buffer, index, Type::I32)
    }

    /// Where the thread is, or how large the dispatch is, as an `i32`.
    fn geometry(&mut self, intrinsic: Intrinsic, dimension: Option<Value>) -> Option<Value> {
        let axis = dimension.and_then(|dimension| self.as_bits(dimension)).unwrap_or(0) % 3;
        let (size, args) = (self.interface.group_size[axis as usize], dimension.as_slice());
        Some(match intrinsic {
            Intrinsic::GlobalId if self.interface.is_hlsl => self.call(Operation::ThreadId, Type::I32, args),
            Intrinsic::GlobalId => {
                let (id, offset) =
                    (self.call(Operation::ThreadId, Type::I32, args), self.launch_word(GLOBAL_OFFSET_WORD + axis));
                self.binary(BinaryOp::Add, id, offset)
            }
            Intrinsic::LocalId => self.call(Operation::ThreadIdInGroup, Type::I32, args),
            Intrinsic::GroupId => self.call(Operation::GroupId, Type::I32, args),
            Intrinsic::LocalSize => self.i32(size as i32),
            Intrinsic::GroupCount => self.launch_word(GROUP_COUNT_WORD + axis),
            Intrinsic::GlobalSize => {
                let groups = self.launch_word(GROUP_COUNT_WORD + axis);
                self.binary_imm(BinaryOp::Mul, groups, size.into())
            }
            Intrinsic::GlobalOffset if self.interface.is_hlsl => self.i32(0),
            Intrinsic::GlobalOffset => self.launch_word(GLOBAL_OFFSET_WORD + axis),
            Intrinsic::Dimensions => self.launch_word(DIMENSIONS_WORD),
            Intrinsic::SubGroupLocalId => self.call(Operation::WaveGetLaneIndex, Type::Void, &[]),
            Intrinsic::SubGroupMaxSize => self.call(Operation::WaveGetLaneCount, Type::Void, &[]),
            _ => return None,
        })
    }

    fn wave_fold(&mut self, inst: Value) -> Value {
        let (_, operation, mode) = passes::group_fold(self, inst).expect("the instruction is a fold");
        let (value, ty) = (self.arg(inst, 3), self.ty(inst));
        let (code, signed) = match operation {
            GroupOp::And if ty == Type::BOOL => return self.call(Operation::WaveAllTrue, Type::Void, &[value]),
            GroupOp::Or if ty == Type::BOOL => return self.call(Operation::WaveAnyTrue, Type::Void, &[value]),
            GroupOp::And | GroupOp::Or | GroupOp::Xor => {
                let code = self.byte(operation as u64 - GroupOp::And as u64);
                return self.call(Operation::WaveActiveBit, ty, &[value, code]);
            }
            GroupOp::UMin => (GroupOp::Min, false),
            GroupOp::UMax => (GroupOp::Max, false),
            signed => (signed, true),
        };
        let operands = [value, self.byte(code as u64), self.byte((!signed).into())];
        if mode == GroupMode::Reduce {
            return self.call(Operation::WaveActiveOp, ty, &operands);
        }
        let before = self.call(Operation::WavePrefixOp, ty, &operands);
        if mode == GroupMode::ExclusiveScan {
            return before;
        }
        self.push(passes::fold_step(operation, ty), ty, &[before, value])
    }
}
