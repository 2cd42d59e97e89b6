//! Register allocation, one bank at a time: VGPRs on the flow of one lane, then SGPRs on that of the wave.
//! A register allocator for CPUs does not fit, since operands here span registers.

mod assign;
mod check;
mod hints;
mod liveness;
mod moves;
mod slots;
mod spill;

use assign::File;
pub(crate) use check::check;
use ir::{Diagnostic, Result, Span};
pub(crate) use liveness::Liveness;
pub(crate) use slots::Slots;
use smallvec::SmallVec;

use crate::frame;
use crate::mir::{Bank, Function, Reg, reg};

/// Spilled SGPRs rarely take more VGPRs than this. A function further below its limit needs no trial.
const LANE_MARGIN: u32 = 32;

pub(crate) fn allocate_vgprs(func: &mut Function) -> Result {
    let mut liveness = Liveness::new(func, Bank::Vector);
    let mut limit = func.limits.vgprs;
    if liveness.demand + LANE_MARGIN > limit || func.usage.calls {
        limit = frame::limit_below_lanes(func, lanes_needed(func)?);
    }
    let end = reg::V0 + limit as Reg;
    let mut file = File { bank: Bank::Vector, first: reg::V0, end, comfortable_end: end, reserved: SmallVec::new() };
    if relieve(func, &file, &mut liveness, 0)? > 0 {
        frame::spill_to_scratch(func);
        liveness = Liveness::new(func, Bank::Vector);
    }
    file.comfortable_end = end.min(reg::V0 + func.comfortable_vgprs(liveness.peak) as Reg);
    let (temps, span) = assign::assign(func, &file, liveness)?;
    func.usage.peak = crate::Peak::new(&temps, span, &func.names);
    func.checkable = Some(Bank::Vector);
    Ok(())
}

/// Spills SGPRs in a copy of the function, to see how many lanes of VGPRs must be kept for them.
fn lanes_needed(func: &Function) -> Result<u32> {
    let mut trial = func.clone();
    crate::exec_masks::insert_exec_masks(&mut trial);
    trial.usage.scratch = true;
    let (file, mut liveness) = survey_sgprs(&mut trial);
    // A spare for the address of a far spill.
    let slots = relieve(&mut trial, &file, &mut liveness, 2)?.max(trial.usage.lanes);
    let saves = if func.convention == ir::Convention::Function && (func.usage.calls || liveness.peak > 16) {
        40.min(file.end.saturating_sub(34))
    } else {
        0
    };
    Ok(slots + slots / 8 + u32::from(saves))
}

/// Also keeps two registers for far jumps, if the code may get that long.
fn survey_sgprs(func: &mut Function) -> (File, Liveness) {
    let liveness = Liveness::new(func, Bank::Scalar);
    // Spilling can make code several times as long.
    if func.insts().count() > if liveness.demand + 8 > func.limits.sgprs || func.usage.calls { 1000 } else { 4000 } {
        let first = (func.limits.sgprs as Reg & !1) - 2;
        func.far_jump = Some(if func.target.stack_pointer() & !1 == first { first - 6 } else { first });
    }
    let processor = func.target.processor;
    let comfortable =
        processor.sgprs_for_waves(processor.max_waves()).map_or(u32::MAX, |most| most - 6).min(func.limits.sgprs);
    let file = File {
        bank: Bank::Scalar,
        first: 0,
        end: func.limits.sgprs as Reg,
        comfortable_end: comfortable as Reg,
        reserved: frame::reserved_sgprs(func),
    };
    (file, liveness)
}

pub(crate) fn allocate_sgprs(func: &mut Function) -> Result {
    frame::place_inputs(func);
    let (file, mut liveness) = survey_sgprs(func);
    // One register stays free, to break cycles of copies without touching SCC.
    func.usage.lanes = relieve(func, &file, &mut liveness, 1)?.max(func.usage.lanes);
    assign::assign(func, &file, liveness)?;
    func.checkable = Some(Bank::Scalar);
    Ok(())
}

/// Spills if the registers, less `spare`, do not suffice. Returns the end of the slots, or 0 if nothing is spilled.
fn relieve(func: &mut Function, file: &File, liveness: &mut Liveness, spare: u32) -> Result<u32> {
    let usable = || (file.first..file.end).filter(|register| !file.reserved.contains(register));
    let limit = (usable().count() as u32).saturating_sub(spare).max(3);
    let kept = if func.usage.calls {
        usable().filter(|&register| func.target.is_callee_saved(register)).count() as u32
    } else {
        limit
    };
    if liveness.demand <= limit.min(kept) {
        return Ok(0);
    }
    let slots = spill::spill(func, file.bank, limit, kept, liveness)?;
    *liveness = Liveness::new(func, file.bank);
    Ok(slots)
}

fn too_few_registers(bank: Bank, span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("this needs more {} than are allowed", ["SGPRs", "VGPRs"][bank as usize]))
}
