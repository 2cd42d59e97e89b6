//! Builds what a target lacks of sub-groups, from a lane's id, the lanes' number, `Ballot` and `GroupRead`.
//!
//! Sub-groups are taken to be runs of consecutive items. A reduction or scan becomes a loop that
//! reads each active item's value in turn.

use ir::{
    BinaryOp, Builder, Function, GroupMode, GroupOp, IntPredicate, Intrinsic, Module, Op, Result, Scope, Type, Value,
    bit_mask,
};

/// `is_native` tells which folds to keep.
pub fn expand_sub_groups(module: &mut Module, is_native: fn(GroupOp, GroupMode, Type) -> bool) -> Result {
    let is_missing = |func: &Function, inst: Value| match group_fold(func, inst) {
        Some((scope, operation, mode)) => scope == Scope::SubGroup && !is_native(operation, mode, func.ty(inst)),
        None => matches!(
            func.op(inst),
            Op::Intrinsic(
                Intrinsic::SubGroupId
                    | Intrinsic::SubGroupSize
                    | Intrinsic::SubGroupCount
                    | Intrinsic::EnqueuedSubGroupCount
            )
        ),
    };
    module.try_edit_all(|func, _| {
        if func.all_insts().any(|inst| is_missing(func, inst)) {
            func.rewrite(|builder, inst| {
                let expansion = is_missing(builder, inst).then(|| match group_fold(builder, inst) {
                    Some((_, operation, _)) if is_vote(builder, inst) => vote(builder, builder.arg(inst, 3), operation),
                    Some((_, operation, mode)) => fold(builder, inst, operation, mode),
                    None => geometry(builder, inst),
                });
                expansion.into()
            });
        }
        Ok(())
    })
}

/// Whether a fold asks if a condition holds for all items, or for any.
pub(super) fn is_vote(func: &Function, inst: Value) -> bool {
    func.ty(inst) == Type::BOOL
        && matches!(group_fold(func, inst), Some((_, GroupOp::And | GroupOp::Or, GroupMode::Reduce)))
}

/// Whether a condition holds for all active items (`And`) or for any (`Or`).
fn vote(builder: &mut Builder<'_>, condition: Value, operation: GroupOp) -> Value {
    let (counted, test) = if operation == GroupOp::And {
        (builder.not(condition), IntPredicate::Eq)
    } else {
        (condition, IntPredicate::Ne)
    };
    let ballot = builder.push(Op::Intrinsic(Intrinsic::Ballot), Type::I64, &[counted]);
    builder.icmp_imm(test, ballot, 0)
}

fn geometry(builder: &mut Builder<'_>, inst: Value) -> Value {
    let ty = builder.ty(inst);
    let query = |builder: &mut Builder<'_>, intrinsic, dimension| {
        let dimension = builder.i32(dimension);
        builder.push(Op::Intrinsic(intrinsic), ty, &[dimension])
    };
    let is_enqueued = builder.op(inst) == Op::Intrinsic(Intrinsic::EnqueuedSubGroupCount);
    let local_size = if is_enqueued { Intrinsic::EnqueuedLocalSize } else { Intrinsic::LocalSize };
    let (mut item, mut items) = (query(builder, Intrinsic::LocalId, 2), query(builder, local_size, 2));
    for dimension in [1, 0] {
        let (id, size) = (query(builder, Intrinsic::LocalId, dimension), query(builder, local_size, dimension));
        let before = builder.binary(BinaryOp::Mul, item, size);
        (item, items) = (builder.binary(BinaryOp::Add, before, id), builder.binary(BinaryOp::Mul, items, size));
    }
    let width = builder.push(Op::Intrinsic(Intrinsic::SubGroupMaxSize), ty, &[]);
    match builder.op(inst) {
        Op::Intrinsic(Intrinsic::SubGroupId) => builder.binary(BinaryOp::UDiv, item, width),
        Op::Intrinsic(Intrinsic::SubGroupCount | Intrinsic::EnqueuedSubGroupCount) => {
            let last = builder.binary_imm(BinaryOp::Add, items, -1);
            let last_id = builder.binary(BinaryOp::UDiv, last, width);
            builder.binary_imm(BinaryOp::Add, last_id, 1)
        }
        _ => {
            let lane = builder.binary(BinaryOp::URem, item, width);
            let first = builder.binary(BinaryOp::Sub, item, lane);
            let rest = builder.binary(BinaryOp::Sub, items, first);
            builder.intrinsic(Intrinsic::UMin, &[rest, width])
        }
    }
}

/// The constant operands of a [`Intrinsic::GroupFold`].
pub fn group_fold(func: &Function, inst: Value) -> Option<(Scope, GroupOp, GroupMode)> {
    (func.op(inst) == Op::Intrinsic(Intrinsic::GroupFold)).then(|| {
        let [scope, operation, mode] = [0, 1, 2].map(|index| func.constant_arg(inst, index) as usize);
        (Scope::ALL[scope], GroupOp::ALL[operation], GroupMode::ALL[mode])
    })
}

fn fold(builder: &mut Builder<'_>, inst: Value, operation: GroupOp, mode: GroupMode) -> Value {
    let ([scope, _, _, value], ty) = (builder.operands(inst), builder.ty(inst));
    let (always, zero, identity) = (builder.bool(true), builder.i32(0), fold_identity(builder, operation, ty));
    let active = builder.push(Op::Intrinsic(Intrinsic::Ballot), Type::I32.by(4), &[always]);
    let size = builder.push(Op::Intrinsic(Intrinsic::SubGroupMaxSize), Type::I32, &[]);
    let before = builder.block;
    let [each, done] = ["fold.item", "fold.done"].map(|name| builder.add_block(Some(name.into())));
    builder.jump(each);

    builder.block = each;
    let (item, so_far) = (builder.phi(Type::I32, &[(before, zero)]), builder.phi(ty, &[(before, identity)]));
    let (word, bit) = (builder.binary_imm(BinaryOp::LShr, item, 5), builder.binary_imm(BinaryOp::And, item, 31));
    let word = builder.push(Op::ExtractElement, Type::I32, &[active, word]);
    let word = builder.binary(BinaryOp::LShr, word, bit);
    let bit = builder.binary_imm(BinaryOp::And, word, 1);
    let mut counts = builder.icmp_imm(IntPredicate::Ne, bit, 0);
    if mode != GroupMode::Reduce {
        let own = builder.push(Op::Intrinsic(Intrinsic::SubGroupLocalId), Type::I32, &[]);
        let predicate = if mode == GroupMode::InclusiveScan { IntPredicate::Ule } else { IntPredicate::Ult };
        let is_earlier = builder.icmp(predicate, item, own);
        counts = builder.binary(BinaryOp::And, counts, is_earlier);
    }
    let theirs = builder.push(Op::Intrinsic(Intrinsic::GroupRead), ty, &[scope, value, item]);
    let combined = builder.push(fold_step(operation, ty), ty, &[so_far, theirs]);
    let folded = builder.select(counts, combined, so_far);
    let next = builder.binary_imm(BinaryOp::Add, item, 1);
    builder.add_incoming(item, each, next);
    builder.add_incoming(so_far, each, folded);
    let has_more = builder.icmp(IntPredicate::Ult, next, size);
    builder.branch(has_more, each, done);
    builder.block = done;
    folded
}

/// The value that leaves any other unchanged.
pub fn fold_identity(func: &mut Function, operation: GroupOp, ty: Type) -> Value {
    let ones = bit_mask(ty.bits());
    let bits = match (operation, ty.is_float()) {
        (GroupOp::Mul, true) => ty.encode_float(1.0),
        (GroupOp::Min, true) => ty.encode_float(f64::INFINITY),
        (GroupOp::Max, true) => ty.encode_float(f64::NEG_INFINITY),
        (GroupOp::Mul, false) => 1,
        (GroupOp::Min, false) => ones >> 1,
        (GroupOp::Max, false) => !(ones >> 1),
        (GroupOp::UMin | GroupOp::And, _) => ones,
        _ => 0,
    };
    func.constant(ty, bits)
}

/// The operation that combines two values of a fold.
pub fn fold_step(operation: GroupOp, ty: Type) -> Op {
    let is_float = ty.is_float();
    match operation {
        GroupOp::Add => Op::Binary(if is_float { BinaryOp::FAdd } else { BinaryOp::Add }),
        GroupOp::Mul => Op::Binary(if is_float { BinaryOp::FMul } else { BinaryOp::Mul }),
        GroupOp::Min => Op::Intrinsic(if is_float { Intrinsic::FMin } else { Intrinsic::SMin }),
        GroupOp::Max => Op::Intrinsic(if is_float { Intrinsic::FMax } else { Intrinsic::SMax }),
        GroupOp::UMin => Op::Intrinsic(Intrinsic::UMin),
        GroupOp::UMax => Op::Intrinsic(Intrinsic::UMax),
        GroupOp::And => Op::Binary(BinaryOp::And),
        GroupOp::Or => Op::Binary(BinaryOp::Or),
        GroupOp::Xor => Op::Binary(BinaryOp::Xor),
    }
}
