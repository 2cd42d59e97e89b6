//! Turns intrinsics and fences into `dx.op` calls.

use ir::{
    BinaryOp, Fences, Function, GroupMode, GroupOp, Intrinsic, Op, Operands, Result, Rewrite, Scope, Traits, Type,
    Value,
};

use crate::arguments::{DIMENSIONS_WORD, GLOBAL_OFFSET_WORD, GROUP_COUNT_WORD};
use crate::arithmetic::lanewise_operation;
use crate::lowering::Lowering;
use crate::operations::Operation;
use crate::shader::Shader;

/// The bits of a barrier's mode.
const WAIT_FOR_GROUP: i32 = 1;
pub(crate) const ORDER_UAVS: i32 = 2;
pub(crate) const ORDER_GROUPSHARED: i32 = 8;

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

pub(crate) fn lower_intrinsics(shader: &mut Shader) -> Result {
    shader.rewrite(&mut |lowering, inst| match lowering.op(inst) {
        Op::Intrinsic(intrinsic) => lowering.intrinsic(inst, intrinsic),
        Op::Call(_) if crate::images::asks_about_sampler(lowering, inst, lowering.module) => {
            lowering.sampler_bits(lowering.arg(inst, 0)).map(Rewrite::Replace)
        }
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
                let fences = Fences::from_bits_truncate(self.constant_arg(inst, 1));
                let wait = if self.constant_arg(inst, 0) > Scope::SubGroup as u64 { WAIT_FOR_GROUP } else { 0 };
                let uavs = if fences.intersects(Fences::GLOBAL | Fences::IMAGE) { ORDER_UAVS } else { 0 };
                // A barrier must order some memory.
                let groupshared = if fences.contains(Fences::LOCAL) || uavs == 0 { ORDER_GROUPSHARED } else { 0 };
                return Ok(self.barrier(wait | uavs | groupshared));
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
            Intrinsic::LocalSize | Intrinsic::EnqueuedLocalSize => self.i32(size as i32),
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
