//! Flags the loads that see what memory held when the kernel started, and so may go through a cache that
//! stores do not update.

use ir::analysis::Cfg;
use ir::{AddressSpace, Block, Effects, Flags, Function, Intrinsic, Module, Op, Type, Value};

use crate::util::Location;

/// With more writes than this before it, a load is not worth the search.
const MAX_WRITES: usize = 256;

pub(crate) fn mark_invariant_loads(func: &mut Function, module: &Module) {
    let cfg = Cfg::new(func);
    let (mut writes, mut invariant) = (Vec::new(), Vec::new());
    let mut rest = cfg.order();
    while !rest.is_empty() {
        let cycle = cycle_length(&cfg, rest);
        let (stretch, after) = rest.split_at(cycle.max(1));
        let insts = || stretch.iter().flat_map(|&block| func.insts(block)).copied();
        // All the writes of a cycle come before each of its loads.
        writes.extend(insts().filter(|&inst| cycle > 0 && is_write(func, module, inst)));
        for inst in insts() {
            if cycle == 0 && is_write(func, module, inst) {
                writes.push(inst);
            } else if is_invariant(func, module, inst, &writes) {
                invariant.push(inst);
            }
        }
        rest = after;
    }
    invariant.into_iter().for_each(|load| func.set_flags(load, func.flags(load) | Flags::INVARIANT));
}

/// How many blocks from the first on lie within reach of back edges.
fn cycle_length(cfg: &Cfg, blocks: &[Block]) -> usize {
    let first = cfg.rank(blocks[0]);
    let (mut length, mut seen) = (0, 0);
    while seen < length.max(1) {
        let latest = cfg.predecessors(blocks[seen]).last().map_or(0, |&from| cfg.rank(from) + 1);
        length = length.max(latest.saturating_sub(first));
        seen += 1;
    }
    length
}

/// A barrier only makes writes visible that come before it anyway.
fn is_write(func: &Function, module: &Module, inst: Value) -> bool {
    let is_on_chip = |pointer| matches!(func.ty(pointer), Type::Ptr(AddressSpace::Local | AddressSpace::Private));
    match func.op(inst) {
        Op::Intrinsic(Intrinsic::Barrier) => false,
        Op::Store(access) if access.atomic.is_none() => !is_on_chip(func.arg(inst, 1)),
        op => !op.is_terminator() && func.effects(inst, module) == Effects::Writes,
    }
}

fn is_invariant(func: &Function, module: &Module, inst: Value, earlier_writes: &[Value]) -> bool {
    let Op::Load(access) = func.op(inst) else { return false };
    let pointer = func.arg(inst, 0);
    let Type::Ptr(AddressSpace::Global | AddressSpace::Constant | AddressSpace::Constant32) = func.ty(pointer) else {
        return false;
    };
    // The whole object counts, since other work-items write at other offsets.
    let object = Location::at(func, module, pointer, None);
    let is_unwritten = || {
        earlier_writes.len() <= MAX_WRITES
            && !earlier_writes.iter().any(|&write| object.is_changed_by(write, func, module))
    };
    access.is_plain() && (object.is_read_only(func, module) || (func.is_entry_point() && is_unwritten()))
}
