//! Aligns variables in local and private memory generously, and tells their accesses, so that those can be wide.
//! Needs addresses lowered.

use ir::analysis::{KnownBits, reverse_postorder};
use ir::{Access, AddressSpace, Align, Module, Op, Result, SecondaryMap, Value};

fn generous(size: u64) -> Align {
    Align::of(size.clamp(1, 16).next_power_of_two())
}

pub(crate) fn raise_alignments(module: &mut Module) -> Result {
    let mut has_variables = false;
    for global in module.globals.values_mut().filter(|global| global.space == AddressSpace::Local) {
        global.align = global.align.max(generous(module.types.size(global.ty)));
        has_variables = true;
    }
    module.try_edit_all(|func, module| {
        if !has_variables && !func.all_insts().any(|inst| matches!(func.op(inst), Op::Alloca(..))) {
            return Ok(());
        }
        let known = KnownBits::new(func);
        // For each pointer into a variable: the alignment of all but its constant offset, and that offset.
        let mut facts: SecondaryMap<Value, Option<(Align, u64)>> = SecondaryMap::new();
        for block in reverse_postorder(func) {
            for inst in func.insts(block).to_vec() {
                let fact = |pointer: Value| match func.op(pointer) {
                    Op::Global(global) => Some((module.globals[global].align, 0))
                        .filter(|_| module.globals[global].space == AddressSpace::Local),
                    _ => facts[pointer],
                };
                let raised = |access: Access| {
                    let align =
                        func.accessed_pointer(inst).and_then(fact).map(|(align, offset)| align.at_offset(offset));
                    Access { align: access.align.max(align.unwrap_or(Align::BYTE)), ..access }
                };
                match func.op(inst) {
                    Op::Alloca(ty, align) if func.is_entry_point() => {
                        let align = align.max(generous(module.types.size(ty)));
                        func.set_op(inst, Op::Alloca(ty, align));
                        facts[inst] = Some((align, 0));
                    }
                    Op::Gep(_) => {
                        facts[inst] =
                            fact(func.arg(inst, 0)).map(|(align, offset)| match func.as_bits(func.arg(inst, 1)) {
                                Some(step) => (align, offset.wrapping_add(step)),
                                None => {
                                    (align.at_offset(1 << known.of(func.arg(inst, 1)).trailing_zeros().min(32)), offset)
                                }
                            });
                    }
                    Op::Load(access) => func.set_op(inst, Op::Load(raised(access))),
                    Op::Store(access) => func.set_op(inst, Op::Store(raised(access))),
                    _ => {}
                }
            }
        }
        Ok(())
    })
}
