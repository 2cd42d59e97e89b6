//! Moves loads up, with what computes their addresses, so that several are in flight while other work goes on.
//!
//! A load stops at the one before it, which forms clauses, and where it would need more VGPRs than the
//! function's occupancy leaves. Runs just before VGPRs are allocated.

use smallvec::SmallVec;

use super::vgprs;
use crate::allocate::Liveness;
use crate::mir::{Bank, Format, Function, Inst, Marks, Mode, Opcode, Traits, Word};

/// How far a load from memory, and one from LDS, may move.
const REACH: usize = 64;
const LDS_REACH: usize = 16;
/// The VGPRs that hiding latency may add.
const ALLOWANCE: u32 = 4;

pub(crate) fn schedule(func: &mut Function) {
    let (target, mut peak) = (func.target, Liveness::new(func, Bank::Vector).peak);
    if super::sink::sink(func, peak) {
        peak = Liveness::new(func, Bank::Vector).peak;
    }
    // Allocation is rarely perfect, so it needs some room.
    let comfortable = func.comfortable_vgprs(peak).saturating_sub(2);
    let budget = (peak + ALLOWANCE.min(peak / 4)).min(comfortable).max(peak).min(func.limits.vgprs - 4);
    for block in &mut func.blocks {
        for index in 1..block.insts.len() {
            let inst = &block.insts[index];
            let is_load = matches!(inst.op, Opcode::Memory | Opcode::Image) && !inst.has_effect();
            if is_load && !is_scc_live_before(&block.insts[index..block.insts.len().min(index + REACH)]) {
                hoist(&mut block.insts[..=index], budget as i32);
            }
        }
        if target.has(crate::Features::CDNA3) {
            space_out_masks(&mut block.insts);
        }
    }
}

/// On gfx942 a comparison's mask cannot be read for two instructions, so comparisons move up by that much.
fn space_out_masks(insts: &mut [Inst]) {
    let feeds =
        |first: &Inst, second: &Inst| first.defs().iter().any(|def| second.args().iter().any(|arg| arg.is_same(*def)));
    for index in 1..insts.len() {
        let is_hasty =
            insts[index + 1..].iter().take(2).position(|next| next.op.is_valu() && feeds(&insts[index], next));
        let Some(gap) = is_hasty.filter(|_| insts[index].op.format() == Format::Vopc && !insts[index].has_effect())
        else {
            continue;
        };
        let may_pass = |other: &&Inst| {
            other.op.is_valu()
                && other.op.format() != Format::Vopc
                && !other.has_effect()
                && !feeds(other, &insts[index])
        };
        let distance = insts[..index].iter().rev().take(2 - gap).take_while(may_pass).count();
        insts[index - distance..=index].rotate_right(1);
    }
}

/// Whether a load may pass an instruction that it does not depend on.
fn may_pass(load: &Inst, other: &Inst) -> bool {
    let is_same_unit = (load.is_lds(), load.is_scalar_memory()) == (other.is_lds(), other.is_scalar_memory());
    match (load.memory(), other.memory()) {
        _ if matches!(other.op, Opcode::Memory | Opcode::Image) && !other.has_effect() => !is_same_unit,
        (Some(load), Some(store)) => !store.mode.contains(Mode::ORDERED) && !load.shares_space_with(store),
        _ => !other.has_effect() && !other.is_phi() && other.op != Opcode::Input,
    }
}

/// Moves the last instruction up. `pressure` holds the VGPRs that are alive after each instruction.
fn hoist(insts: &mut [Inst], budget: i32) {
    let last = insts.len() - 1;
    let reach = if insts[last].is_lds() { LDS_REACH } else { REACH };
    let mut needed: SmallVec<[Word; 16]> = insts[last].args().iter().copied().filter(|arg| arg.is_temp()).collect();
    // A bit for each instruction that moves, counted back from the load.
    let (mut moving, mut best) = (1u128, (last, 1u128, 0));
    let mut growth = vgprs(insts[last].defs()).count() as i32;
    let mut takes_scc = false;
    for at in (last.saturating_sub(reach)..last).rev() {
        let inst = &insts[at];
        let is_needed = |word: &Word| needed.iter().any(|other| other.is_same(*word));
        if inst.defs().iter().any(is_needed) || takes_scc && inst.op.is(Traits::SETS_SCC) {
            if !matches!(inst.op.format(), Format::Salu | Format::Vop1 | Format::Vop2 | Format::Vop3 | Format::Vopc)
                && !matches!(inst.op, Opcode::Move | Opcode::Undefined)
                || inst.has_effect()
                || inst.op.is(Traits::SETS_SCC) && reads_scc_later(&insts[at + 1..], moving, last - at - 1)
            {
                break;
            }
            takes_scc = inst.op.is(Traits::READS_SCC) || takes_scc && !inst.op.is(Traits::SETS_SCC);
            let ends_with_them = |def: &&Word| {
                def.has(Marks::KILL) || needed.iter().any(|other| other.is_same(**def) && other.has(Marks::KILL))
            };
            growth += vgprs(inst.defs()).filter(|def| !ends_with_them(def)).count() as i32;
            needed.retain(|word| !inst.defs().iter().any(|def| def.is_same(*word)));
            needed.extend(inst.args().iter().copied().filter(|arg| arg.is_temp()));
            moving |= 1 << (last - at);
            continue;
        }
        // An operand that a passed instruction also reads no longer ends with the moving ones.
        needed
            .iter_mut()
            .filter(|word| inst.args().iter().any(|arg| arg.is_same(**word)))
            .for_each(|word| word.marks.remove(Marks::KILL));
        let change = growth - vgprs(&needed).filter(|word| word.has(Marks::KILL)).count() as i32;
        if !may_pass(&insts[last], inst) || i32::from(inst.pressure[1]) + change.max(0) > budget {
            break;
        }
        if !takes_scc && !is_scc_live_before(&insts[at..]) {
            best = (at, moving, change.max(best.2));
        }
    }
    let (mut to, moving, change) = best;
    let start = to;
    for at in (start..=last).filter(|at| moving >> (last - at) & 1 != 0) {
        insts[to..=at].rotate_right(1);
        to += 1;
    }
    let peak = insts[start..].iter().map(|inst| inst.pressure[1]).max().unwrap_or(0);
    insts[start..to].iter_mut().for_each(|inst| inst.pressure[1] = peak);
    insts[to..].iter_mut().for_each(|inst| inst.pressure[1] += change as u16);
}

fn is_scc_live_before(insts: &[Inst]) -> bool {
    insts
        .iter()
        .find(|inst| inst.op.is(Traits::SETS_SCC | Traits::READS_SCC))
        .is_some_and(|inst| inst.op.is(Traits::READS_SCC))
}

/// Whether an instruction that stays reads SCC before another sets it. `distance` is the first one's from the load.
fn reads_scc_later(insts: &[Inst], moving: u128, distance: usize) -> bool {
    for (index, inst) in insts.iter().enumerate() {
        if inst.op.is(Traits::READS_SCC) && moving >> (distance - index) & 1 == 0 {
            return true;
        } else if inst.op.is(Traits::SETS_SCC) {
            break;
        }
    }
    false
}
