//! Removes the instructions whose results nothing needs, and the unneeded ends of loads. Needs SSA form.

use crate::mir::{Action, Detail, Function, Inst, Opcode, Segment, Traits};

pub(crate) fn remove_dead_code(func: &mut Function) {
    let mut is_used = func.table(false);
    let mut homes = func.table((0, 0));
    let mut pending = Vec::new();
    let mut is_kept: Vec<Vec<bool>> = func.blocks.iter().map(|block| vec![false; block.insts.len()]).collect();
    for (at, block) in func.blocks.iter().enumerate() {
        for (index, inst) in block.insts.iter().enumerate() {
            inst.defs()
                .iter()
                .filter(|def| def.is_temp())
                .for_each(|def| homes[def.index()] = (at as u32, index as u32));
            if inst.has_effect() {
                pending.push((at as u32, index as u32));
            }
        }
    }
    while let Some((at, index)) = pending.pop() {
        if std::mem::replace(&mut is_kept[at as usize][index as usize], true) {
            continue;
        }
        let insts = &func.blocks[at as usize].insts[..=index as usize];
        let (inst, earlier) = insts.split_last().expect("the instruction is in its block");
        for arg in inst.args().iter().filter(|arg| arg.is_temp()) {
            if !std::mem::replace(&mut is_used[arg.index()], true) {
                pending.push(homes[arg.index()]);
            }
        }
        if inst.op.is(Traits::READS_SCC) {
            pending
                .extend(earlier.iter().rposition(|inst| inst.op.is(Traits::SETS_SCC)).map(|index| (at, index as u32)));
        }
    }
    let has_triples = func.target.since(crate::Generation::Gfx7);
    for (block, is_kept) in func.blocks.iter_mut().zip(is_kept) {
        let mut is_kept = is_kept.into_iter();
        block.insts.retain_mut(|inst| {
            if inst.op == Opcode::Memory && inst.defs().len() > 1 && !inst.has_effect() {
                trim_load(inst, &is_used, has_triples);
            }
            is_kept.next() == Some(true)
        });
    }
}

fn trim_load(inst: &mut Inst, is_used: &[bool], has_triples: bool) {
    let mut count = 1 + inst.defs().iter().rposition(|def| is_used[def.index()]).unwrap_or(0);
    let Some(mut memory) = inst.memory().filter(|memory| matches!(memory.action, Action::Load | Action::LoadFormat))
    else {
        return;
    };
    if memory.is_scalar() || memory.segment == Segment::Lds || !has_triples {
        count = count.next_power_of_two().min(inst.defs().len());
    }
    memory.bytes = 4 * count as u8;
    inst.truncate_defs(count);
    inst.detail = Detail::Memory(memory);
}
