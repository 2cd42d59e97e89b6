//! Looking into phis, and taking them apart.

use ir::{Block, Builder, Function, Operands, Type, Value};
use rustc_hash::FxHashMap;

/// A phi with more operands than this is not searched.
const MAX_SEARCHED: usize = 16;

/// Finds a phi's value for a predecessor at once, however many it has. Meanwhile phis may only gain operands.
#[derive(Default)]
pub(crate) struct PhiIndex {
    slots: FxHashMap<Value, FxHashMap<Block, usize>>,
}

impl PhiIndex {
    pub(crate) fn incoming_from(&mut self, func: &Function, phi: Value, predecessor: Block) -> Value {
        if func.args(phi).len() <= MAX_SEARCHED {
            return func.incoming_from(phi, predecessor);
        }
        let slots = self.slots.entry(phi).or_default();
        slots.extend(func.targets(phi)[slots.len()..].iter().copied().zip(slots.len()..));
        func.arg(phi, slots[&predecessor])
    }
}

/// Replaces phis of types that a target lacks by phis of their parts.
/// `split` runs at the end of each predecessor, and `join` after the block's phis.
pub(crate) fn split_phis(
    func: &mut Function,
    is_split: &dyn Fn(&Function, Value) -> bool,
    split: &mut dyn FnMut(&mut Builder<'_>, Value) -> Operands,
    join: &mut dyn FnMut(&mut Builder<'_>, Type, &[Value]) -> Value,
) {
    for position in 0..func.layout.len() {
        let block = func.layout[position];
        let phis: Vec<Value> = func.phis(block).iter().copied().filter(|&phi| is_split(func, phi)).collect();
        if phis.is_empty() {
            continue;
        }
        let parts: Vec<Operands> = phis.iter().map(|&phi| part_phis(func, phi, split)).collect();
        let phi_count = func.phis(block).len();
        let body = func.blocks[block].insts.split_off(phi_count);
        func.blocks[block].insts.extend(parts.iter().flatten());
        for (phi, parts) in phis.into_iter().zip(parts) {
            let (ty, span) = (func.ty(phi), func.span_of(phi));
            let whole = join(&mut Builder::new(func, block, span), ty, &parts);
            func.replace(phi, whole);
        }
        func.blocks[block].insts.extend(body);
    }
    func.commit();
}

fn part_phis(func: &mut Function, phi: Value, split: &mut dyn FnMut(&mut Builder<'_>, Value) -> Operands) -> Operands {
    let mut phis = Operands::new();
    for slot in 0..func.args(phi).len() {
        let (from, value) = (func.targets(phi)[slot], func.arg(phi, slot));
        for (index, part) in func.before_terminator(from, |builder| split(builder, value)).into_iter().enumerate() {
            if slot == 0 {
                phis.push(func.create(ir::Op::Phi, func.ty(part), &[]));
                func.set_span(phis[index], func.span_of(phi));
                func.set_name(phis[index], func.name_of(phi).cloned());
            }
            func.add_incoming(phis[index], from, part);
        }
    }
    phis
}
