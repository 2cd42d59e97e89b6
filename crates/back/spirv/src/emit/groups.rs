//! Operations across a whole work-group or sub-group, and the non-uniform ones across a sub-group's active items.

use ir::{Flags, Function, GroupMode, GroupOp, Scope, Type, Value};

use super::Body;
use crate::opcodes::Opcode;
use crate::writer::{Id, operands};

/// Whether all items of the group take part, so that the `Groups` capability is enough.
pub(crate) fn is_uniform_group_operation(func: &Function, inst: Value) -> bool {
    func.constant_arg(inst, 0) != Scope::SubGroup as u64 || func.flags(inst).contains(Flags::WHOLE_SUB_GROUP)
}

pub(super) fn fold_opcode(func: &Function, inst: Value) -> Option<Opcode> {
    use Opcode::*;
    let (scope, operation, mode) = passes::group_fold(func, inst)?;
    let (ty, is_reduction) = (func.ty(inst), mode == GroupMode::Reduce);
    let by_kind = |int, float| if ty.is_float() { float } else { int };
    // For a whole group, then for the active items of a sub-group.
    let (uniform, non_uniform) = match operation {
        GroupOp::And if ty == Type::BOOL && is_reduction => (Some(GroupAll), GroupNonUniformAll),
        GroupOp::Or if ty == Type::BOOL && is_reduction => (Some(GroupAny), GroupNonUniformAny),
        GroupOp::And | GroupOp::Mul | GroupOp::UMin | GroupOp::Max if ty.bits() == 1 => {
            (None, GroupNonUniformLogicalAnd)
        }
        GroupOp::Or | GroupOp::UMax | GroupOp::Min if ty.bits() == 1 => (None, GroupNonUniformLogicalOr),
        _ if ty.bits() == 1 => (None, GroupNonUniformLogicalXor),
        GroupOp::Add => (Some(by_kind(GroupIAdd, GroupFAdd)), by_kind(GroupNonUniformIAdd, GroupNonUniformFAdd)),
        GroupOp::Mul => (None, by_kind(GroupNonUniformIMul, GroupNonUniformFMul)),
        GroupOp::Min => (Some(by_kind(GroupSMin, GroupFMin)), by_kind(GroupNonUniformSMin, GroupNonUniformFMin)),
        GroupOp::Max => (Some(by_kind(GroupSMax, GroupFMax)), by_kind(GroupNonUniformSMax, GroupNonUniformFMax)),
        GroupOp::UMin => (Some(GroupUMin), GroupNonUniformUMin),
        GroupOp::UMax => (Some(GroupUMax), GroupNonUniformUMax),
        GroupOp::And => (None, GroupNonUniformBitwiseAnd),
        GroupOp::Or => (None, GroupNonUniformBitwiseOr),
        GroupOp::Xor => (None, GroupNonUniformBitwiseXor),
    };
    let uniform = uniform.filter(|_| is_uniform_group_operation(func, inst));
    uniform.or((scope == Scope::SubGroup).then_some(non_uniform))
}

impl Body<'_, '_> {
    pub(super) fn group_fold(&mut self, inst: Value) {
        use Opcode::{GroupAll, GroupAny, GroupNonUniformAll, GroupNonUniformAny};
        let opcode = fold_opcode(self.func, inst).expect("other folds are expanded");
        let (scope, value) = (self.scope_operand(inst), self.id(self.func.arg(inst, 3)));
        if matches!(opcode, GroupAll | GroupAny | GroupNonUniformAll | GroupNonUniformAny) {
            return self.define(inst, opcode, operands![scope, value]);
        }
        let mode = ["Reduce", "InclusiveScan", "ExclusiveScan"][self.func.constant_arg(inst, 2) as usize];
        self.define(inst, opcode, operands![scope, mode, value]);
    }

    pub(super) fn group_read(&mut self, inst: Value) {
        let [_, value, item] = self.func.operands(inst);
        let (scope, value) = (self.scope_operand(inst), self.id(value));
        let (opcode, item) = match self.func.as_bits(item) {
            _ if self.func.constant_arg(inst, 0) != Scope::SubGroup as u64 => {
                (Opcode::GroupBroadcast, self.local_id(item))
            }
            _ if is_uniform_group_operation(self.func, inst) => (Opcode::GroupBroadcast, self.id(item)),
            Some(_) => (Opcode::GroupNonUniformBroadcast, self.id(item)),
            None => (Opcode::GroupNonUniformShuffle, self.id(item)),
        };
        self.define(inst, opcode, operands![scope, value, item]);
    }

    /// The three coordinates of the item that has a linear id.
    fn local_id(&mut self, linear: Value) -> Id {
        let (ty, mut rest) = (self.emitter.size_type(), self.id(linear));
        if self.func.ty(linear) != ty {
            rest = self.step(ty, Opcode::UConvert, operands![rest]);
        }
        let sizes = self.load_triple("WorkgroupSize");
        let [x, y] = [0, 1].map(|dimension| {
            let size = self.step(ty, Opcode::CompositeExtract, operands![sizes, dimension]);
            let coordinate = self.step(ty, Opcode::UMod, operands![rest, size]);
            rest = self.step(ty, Opcode::UDiv, operands![rest, size]);
            coordinate
        });
        self.step(ty.by(3), Opcode::CompositeConstruct, operands![x, y, rest])
    }

    pub(super) fn read_first(&mut self, inst: Value) {
        let (scope, [value]) = (self.scope(Scope::SubGroup), self.ids(inst));
        self.define(inst, Opcode::GroupNonUniformBroadcastFirst, operands![scope, value]);
    }

    pub(super) fn ballot(&mut self, inst: Value) {
        let (scope, [vote]) = (self.scope(Scope::SubGroup), self.ids(inst));
        if self.func.ty(inst).is_vector() {
            return self.define(inst, Opcode::GroupNonUniformBallot, operands![scope, vote]);
        }
        let words = self.step(Type::I32.by(4), Opcode::GroupNonUniformBallot, operands![scope, vote]);
        let halves = self.step(Type::I64.by(2), Opcode::Bitcast, operands![words]);
        self.define_resized(inst, Type::I64, Opcode::CompositeExtract, operands![halves, 0]);
    }
}
