//! A descriptor must be in SGPRs. Where lanes may have different ones, a loop serves those that
//! share the first active lane's, until none is left. Needs flow as the divergence analysis does.

use ir::{BinaryOp, Builder, EntitySet, Function, IntPredicate, Intrinsic, Module, Op, Result, Rewrite, Type, Value};

use crate::divergence::{Class, Divergence};
use crate::select::shared_operands;

/// Returns whether it added a loop.
pub(super) fn serve_lanes_in_turn(module: &mut Module) -> Result<bool> {
    let mut has_changed = false;
    module.try_edit_all(|func, module| {
        if func.all_insts().all(|inst| shared_operands(func, module, inst).is_empty()) {
            return Ok(());
        }
        let classes = Divergence::new(func, module, false, &|_| false).classes;
        let differs = |func: &Function, inst: Value, index: usize| classes[func.arg(inst, index)] == Class::Divergent;
        let mut found = EntitySet::new();
        found.extend(
            func.all_insts()
                .filter(|&inst| shared_operands(func, module, inst).iter().any(|&index| differs(func, inst, index))),
        );
        if found.keys().any(|inst| found.contains(inst)) {
            has_changed = true;
            func.rewrite(|builder, inst| match found.contains(inst) {
                true => serve(builder, inst, &shared_operands(builder, module, inst)),
                false => Rewrite::Keep,
            });
        }
        Ok(())
    })?;
    Ok(has_changed)
}

fn serve(builder: &mut Builder<'_>, inst: Value, shared: &[usize]) -> Rewrite {
    let [pick, run, next, done] =
        ["lanes.pick", "lanes.run", "lanes.next", "lanes.done"].map(|name| builder.add_block(Some(name.into())));
    builder.jump(pick);
    builder.block = pick;
    let (mut args, mut is_served) = (builder.copy_args(inst), builder.bool(true));
    for &index in shared {
        let (own, ty) = (args[index], builder.ty(args[index]));
        args[index] = builder.intrinsic(Intrinsic::ReadFirst, &[own]);
        let count = match ty {
            Type::Image(_) => 2,
            Type::Sampler => 4,
            _ => (ty.bits() * u32::from(ty.lanes())).div_ceil(32).max(1) as u16,
        };
        let [own, first] = [own, args[index]]
            .map(|value| builder.bitcast(value, if count == 1 { Type::I32 } else { Type::I32.by(count) }));
        for lane in 0..count {
            let [own, first] = [own, first].map(|words| builder.lane(words, lane));
            let is_equal = builder.icmp(IntPredicate::Eq, own, first);
            is_served = builder.binary(BinaryOp::And, is_served, is_equal);
        }
    }
    builder.branch(is_served, run, next);
    builder.block = run;
    let (op, ty): (Op, Type) = (builder.op(inst), builder.ty(inst));
    let result = builder.push_with_flags(op, ty, &args, builder.flags(inst));
    builder.jump(next);
    builder.block = next;
    let result = (ty != Type::Void).then(|| {
        let undef = builder.undef(ty);
        builder.phi(ty, &[(run, result), (pick, undef)])
    });
    builder.branch(is_served, done, pick);
    builder.block = done;
    result.map_or(Rewrite::Remove, Rewrite::Replace)
}
