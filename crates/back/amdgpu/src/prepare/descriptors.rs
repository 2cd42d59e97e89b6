//! A descriptor must be in SGPRs. Where lanes may have different ones, a loop serves those that
//! share the first active lane's, until none is left. Needs flow as the divergence analysis does.

use ir::{BinaryOp, Builder, Effects, Func, Function, IntPredicate, Intrinsic, Module, Op, Rewrite, Type, Value};
use rustc_hash::FxHashMap;

use crate::divergence::{Class, Divergence};
use crate::select::shared_operands;

/// An operand that must be the same in all lanes.
struct Shared {
    index: usize,
    /// The same bits as words.
    words: Type,
    /// For an image or sampler, which the IR cannot cast: the builtins that give its words, and take them back.
    casts: Option<[Func; 2]>,
}

/// Returns whether it added a loop.
pub(super) fn serve_lanes_in_turn(module: &mut Module) -> bool {
    let (mut has_changed, mut casts) = (false, FxHashMap::default());
    for id in module.definitions().map(|(id, _)| id).collect::<Vec<_>>() {
        let mut found: FxHashMap<Value, Vec<Shared>> = FxHashMap::default();
        for inst in differing(&module.functions[id], module) {
            for index in shared_operands(&module.functions[id], module, inst) {
                let ty = module.functions[id].ty(module.functions[id].arg(inst, index));
                let (words, is_handle) = (as_words(ty), matches!(ty, Type::Image(_) | Type::Sampler));
                let declare = || [declare_cast(module, ty, words), declare_cast(module, words, ty)];
                let casts = is_handle.then(|| *casts.entry(ty).or_insert_with(declare));
                found.entry(inst).or_default().push(Shared { index, words, casts });
            }
        }
        if !found.is_empty() {
            has_changed = true;
            module.functions[id]
                .rewrite(|builder, inst| found.get(&inst).map_or(Rewrite::Keep, |shared| serve(builder, inst, shared)));
        }
    }
    has_changed
}

/// The instructions with a descriptor that may differ between lanes.
fn differing(func: &Function, module: &Module) -> Vec<Value> {
    let mut users: Vec<Value> =
        func.all_insts().filter(|&inst| !shared_operands(func, module, inst).is_empty()).collect();
    if !users.is_empty() {
        let classes = Divergence::new(func, module, false, &|_| false).classes;
        let differs = |inst: Value, index: usize| classes[func.arg(inst, index)] == Class::Divergent;
        users.retain(|&inst| shared_operands(func, module, inst).iter().any(|&index| differs(inst, index)));
    }
    users
}

fn as_words(ty: Type) -> Type {
    let count = match ty {
        Type::Image(_) => 2,
        Type::Sampler => 4,
        _ => (ty.bits() * u32::from(ty.lanes())).div_ceil(32) as u16,
    };
    if count > 1 { Type::I32.by(count) } else { Type::I32 }
}

fn declare_cast(module: &mut Module, from: Type, to: Type) -> Func {
    let mut declaration = Function::new(format!("llvm.amdgcn.handle.cast.p{}", module.functions.len()).into(), to);
    declaration.add_param(from);
    declaration.attributes.effects = Effects::None;
    module.functions.push(declaration)
}

fn serve(builder: &mut Builder<'_>, inst: Value, shared: &[Shared]) -> Rewrite {
    let [pick, run, next, done] =
        ["lanes.pick", "lanes.run", "lanes.next", "lanes.done"].map(|name| builder.add_block(Some(name.into())));
    builder.jump(pick);
    builder.block = pick;
    let (mut args, mut is_served) = (builder.copy_args(inst), builder.bool(true));
    for &Shared { index, words, casts } in shared {
        let cast = |builder: &mut Builder<'_>, way: usize, value: Value, to: Type| match casts {
            Some(casts) => builder.push(Op::Call(casts[way]), to, &[value]),
            None => builder.bitcast(value, to),
        };
        let (ty, own) = (builder.ty(args[index]), cast(builder, 0, args[index], words));
        let first = builder.intrinsic(Intrinsic::ReadFirst, &[own]);
        args[index] = cast(builder, 1, first, ty);
        for lane in 0..words.lanes() {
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
