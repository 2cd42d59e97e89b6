//! Where the most VGPRs are in use, puts off computing a value until it is needed, if that frees registers.

use super::vgprs;
use crate::mir::{Block, Function, Inst, Marks, Traits};

/// Below this many VGPRs no processor gains a wave, and the order of the source keeps dependent instructions apart.
const WORTHWHILE: u32 = 24;
const NONE: u32 = u32::MAX;

/// Needs last uses and pressures marked. Returns whether it changed anything, which makes those stale.
pub(super) fn sink(func: &mut Function, peak: u32) -> bool {
    if peak <= WORTHWHILE {
        return false;
    }
    let (mut scratch, mut has_changed) = (func.table(NONE), false);
    for block in &mut func.blocks {
        if block.insts.iter().any(|inst| u32::from(inst.pressure[1]) + 4 > peak) {
            let order = lazy_order(block, &mut scratch);
            if growth(&block.insts, &order, &mut scratch)
                < growth(&block.insts, &(0..order.len() as u32).collect::<Vec<_>>(), &mut scratch)
            {
                block.insts = order.iter().map(|&index| block.insts[index as usize].clone()).collect();
                has_changed = true;
            }
        }
    }
    has_changed
}

fn can_wait(inst: &Inst) -> bool {
    inst.op.is_valu()
        && !inst.has_effect()
        && !inst.op.is(Traits::CROSS_LANE)
        && vgprs(inst.args()).filter(|arg| arg.has(Marks::KILL)).count()
            < vgprs(inst.defs()).count() + usize::from(inst.args().len() == 1)
}

/// `waiting` is all `NONE` before and after. Meanwhile it leads from a result to the instruction that was put off.
fn lazy_order(block: &Block, waiting: &mut [u32]) -> Vec<u32> {
    let (insts, end) = (&block.insts, block.end_of_body());
    let (mut order, mut put_off, mut stack) = (Vec::with_capacity(insts.len()), Vec::new(), Vec::new());
    let results = |index: u32| insts[index as usize].defs().iter().filter(|def| def.is_temp());
    for (index, inst) in (0..).zip(insts) {
        if (index as usize) < end && can_wait(inst) {
            results(index).for_each(|def| waiting[def.index()] = index);
            put_off.push(index);
            continue;
        }
        stack.push(index);
        if index as usize == end || inst.has_effect() && inst.memory().is_none() {
            stack.extend(put_off.drain(..).rev());
        }
        while let Some(&top) = stack.last() {
            let args = insts[top as usize].args().iter().filter(|arg| arg.is_temp() && !insts[top as usize].is_phi());
            if let Some(source) = args.map(|arg| waiting[arg.index()]).find(|&source| source != NONE) {
                stack.push(source);
                continue;
            }
            stack.pop();
            if top == index || results(top).any(|def| waiting[def.index()] != NONE) {
                results(top).for_each(|def| waiting[def.index()] = NONE);
                order.push(top);
            }
        }
    }
    order
}

/// By how much the VGPRs in use rise at most, in this order. `ending` is all `NONE` before and after.
fn growth(insts: &[Inst], order: &[u32], ending: &mut [u32]) -> i32 {
    let body = || order.iter().map(|&index| &insts[index as usize]).filter(|inst| !inst.is_phi());
    body()
        .flat_map(|inst| vgprs(inst.args()))
        .filter(|arg| arg.has(Marks::KILL))
        .for_each(|arg| ending[arg.index()] = 0);
    let (mut live, mut most) = (0, 0);
    for inst in body().rev() {
        live -= vgprs(inst.defs()).filter(|def| !def.has(Marks::KILL)).count() as i32;
        live += vgprs(inst.args()).filter(|arg| std::mem::replace(&mut ending[arg.index()], NONE) == 0).count() as i32;
        most = most.max(live);
    }
    most
}
