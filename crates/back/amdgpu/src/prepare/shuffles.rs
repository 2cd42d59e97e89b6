//! Reads from another lane where `ds_bpermute_b32` is missing, or reaches only half of the wave:
//! a loop takes each active lane's value in turn, and the lanes that asked for it keep it.

use ir::{BinaryOp, Builder, IntPredicate, Intrinsic, Module, Op, Result, Type, Value};

use crate::target::Target;

pub(super) fn expand_shuffles(module: &mut Module, target: Target) -> Result {
    if target.has_full_permute() {
        return Ok(());
    }
    module.try_edit_all(|func, _| {
        let is_shuffle = |func: &ir::Function, inst: Value| {
            func.op(inst) == Op::Intrinsic(Intrinsic::GroupRead)
                && func.constant_arg(inst, 0) == ir::Scope::SubGroup as u64
                && !func.op(func.arg(inst, 2)).is_constant()
        };
        if func.all_insts().any(|inst| is_shuffle(func, inst)) {
            func.rewrite(|builder, inst| is_shuffle(builder, inst).then(|| shuffle(builder, inst)).into());
        }
        Ok(())
    })
}

fn shuffle(builder: &mut Builder<'_>, inst: Value) -> Value {
    let ([scope, value, wanted], ty, start) = (builder.operands(inst), builder.ty(inst), builder.block);
    let (always, undef) = (builder.bool(true), builder.undef(ty));
    let active = builder.push(Op::Intrinsic(Intrinsic::Ballot), Type::I64, &[always]);
    let [each, done] = ["shuffle.lane", "shuffle.done"].map(|name| builder.add_block(Some(name.into())));
    builder.jump(each);
    builder.block = each;
    let (left, found) = (builder.phi(Type::I64, &[(start, active)]), builder.phi(ty, &[(start, undef)]));
    let lane = builder.intrinsic(Intrinsic::Cttz, &[left]);
    let lane = builder.resize(lane, builder.ty(wanted), false);
    let read = builder.push(Op::Intrinsic(Intrinsic::GroupRead), ty, &[scope, value, lane]);
    let is_wanted = builder.icmp(IntPredicate::Eq, wanted, lane);
    let result = builder.select(is_wanted, read, found);
    let lower = builder.binary_imm(BinaryOp::Add, left, -1);
    let rest = builder.binary(BinaryOp::And, left, lower);
    builder.add_incoming(left, each, rest);
    builder.add_incoming(found, each, result);
    let has_more = builder.icmp_imm(IntPredicate::Ne, rest, 0);
    builder.branch(has_more, each, done);
    builder.block = done;
    result
}
