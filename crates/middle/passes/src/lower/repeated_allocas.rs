//! In LLVM an `alloca` in a loop gives new memory each time. Ours gives the same, which only a kept address can tell.

use ir::analysis::Cfg;
use ir::{CastOp, EntitySet, Function, Module, Op, Result, SecondaryMap, Value, bail};

use crate::util::cycles;

pub fn check_repeated_allocas(module: &Module) -> Result {
    module.definitions().try_for_each(|(_, func)| check(func, module))
}

fn check(func: &Function, module: &Module) -> Result {
    let is_alloca = |inst: Value| matches!(func.op(inst), Op::Alloca(..));
    if !func.layout[1..].iter().flat_map(|&block| func.insts(block)).any(|&inst| is_alloca(inst)) {
        return Ok(());
    }
    let (cfg, mut repeated) = (Cfg::new(func), EntitySet::new());
    repeated.extend(cycles(cfg.order(), &|block| cfg.successors(block)).into_iter().flatten());
    // For each pointer into such an alloca, that alloca.
    let mut origins: SecondaryMap<Value, Option<Value>> = SecondaryMap::new();
    for &block in cfg.order() {
        for &inst in func.insts(block) {
            origins[inst] = match func.op(inst) {
                Op::Alloca(..) => repeated.contains(block).then_some(inst),
                op if is_derivation(op) => origins[func.arg(inst, 0)],
                _ => None,
            };
        }
    }
    match func.all_insts().flat_map(|inst| kept_operands(func, module, inst)).find_map(|&arg| origins[arg]) {
        Some(alloca) => bail!(func.blame(alloca), "the address of an alloca in a loop cannot outlive its iteration"),
        None => Ok(()),
    }
}

fn is_derivation(op: Op) -> bool {
    matches!(op, Op::Gep(_) | Op::Cast(CastOp::AddrSpaceCast | CastOp::Bitcast))
}

/// The operands that an instruction may keep for later.
fn kept_operands<'f>(func: &'f Function, module: &Module, inst: Value) -> &'f [Value] {
    match func.op(inst) {
        Op::Load(_) | Op::ICmp(_) | Op::Intrinsic(_) => &[],
        Op::Call(callee) if !module.functions[callee].has_body() => &[],
        Op::Store(_) => &func.args(inst)[..1],
        Op::AtomicRmw(..) | Op::CmpXchg(_) => &func.args(inst)[1..],
        op if is_derivation(op) => &[],
        _ => func.args(inst),
    }
}
