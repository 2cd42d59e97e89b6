//! A function's frame, and the code that sets it up.
//!
//! From the stack pointer up, a frame holds arguments, allocas, spills and saved registers. The stack
//! pointer moves only around calls, so no frame pointer is needed. An entry point's frame starts at 0.

mod entry;

pub(crate) use entry::{last_item_dimension, place_inputs};
use ir::{Convention, Span};
use smallvec::SmallVec;

use crate::Generation;
use crate::mir::Opcode::{self, *};
use crate::mir::{Action, Bank, Detail, Function, Inst, Memory, Mode, Operand, Reg, Segment, Word, imm, reg};
use crate::target::{MaskOp, Target};

/// A wave has just under 8 MiB of scratch memory, which 64 lanes share.
const MOST_FRAME_BYTES: u64 = (1 << 17) - 16;

pub(crate) fn check_size(bytes: u64, blame: Span) -> ir::Result {
    if bytes > MOST_FRAME_BYTES {
        ir::bail!(blame, "a work-item cannot have more than {MOST_FRAME_BYTES} bytes of private memory and spills");
    }
    Ok(())
}

pub(crate) fn private_segment(target: Target) -> Segment {
    if target.processor.has_architected_scratch() { Segment::Scratch } else { Segment::Buffer }
}

pub(crate) fn scratch_descriptor(func: &Function) -> [Word; 4] {
    [0, 1, 2, 3].map(|index| Word::physical(func.scratch_descriptor + index))
}

pub(crate) fn has_scratch_descriptor(func: &Function) -> bool {
    (func.usage.scratch || func.convention == Convention::Function) && !func.target.processor.has_architected_scratch()
}

/// Whether a kernel must tell the hardware where generic pointers find private memory.
pub(crate) fn sets_flat_scratch(func: &Function) -> bool {
    (func.usage.flat_scratch || func.usage.calls) && has_scratch_descriptor(func) && func.target.since(Generation::Gfx7)
}

pub(crate) fn reserved_sgprs(func: &Function) -> SmallVec<[Reg; 8]> {
    let descriptor = scratch_descriptor(func).into_iter().map(|word| word.reg).filter(|_| has_scratch_descriptor(func));
    let has_stack = func.usage.calls || func.convention == Convention::Function;
    descriptor
        .chain(has_stack.then_some(func.target.stack_pointer()))
        .chain(func.far_jump.into_iter().flat_map(|first| [first, first + 1]))
        .collect()
}

/// Whether a VGPR can hold spilled SGPRs.
fn can_hold_lanes(func: &Function, vgpr: u32) -> bool {
    !func.usage.calls || func.target.is_callee_saved(reg::V0 + vgpr as Reg)
}

/// How many VGPRs are left for values, if this many lanes are kept above them.
pub(crate) fn limit_below_lanes(func: &Function, lanes: u32) -> u32 {
    let holders = (0..func.limits.vgprs).rev().filter(|&vgpr| can_hold_lanes(func, vgpr));
    holders.take(lanes.div_ceil(func.target.wave_size) as usize).last().unwrap_or(func.limits.vgprs).max(4)
}

/// A load or store of a word of the frame. `base` stands for the frame's start, if that is not 0.
fn frame_access(func: &Function, data: Word, is_load: bool, base: Word, offset: u32, span: Span) -> Inst {
    let (segment, mode) = (private_segment(func.target), Mode::PRIVATE | Mode::SPILL);
    let memory = Memory {
        mode,
        offset: offset as i32,
        ..Memory::new(segment, if is_load { Action::Load } else { Action::Store }, 4)
    };
    let inst =
        Inst::new(Opcode::Memory, span).with(Detail::Memory(memory)).def(&[data][..is_load.into()]).arg(&[Word::OFF]);
    let inst = if segment == Segment::Scratch {
        inst.arg(&[base]).arg(&[Word::OFF])
    } else {
        inst.arg(&scratch_descriptor(func)).arg(&[base])
    };
    inst.arg(&[data][..(!is_load).into()])
}

/// Turns the spills and reloads of VGPRs into accesses of the frame.
pub(crate) fn spill_to_scratch(func: &mut Function) {
    let (target, start) = (func.target, func.usage.frame_bytes.next_multiple_of(4));
    let frame =
        if func.convention == Convention::Function { Word::physical(target.stack_pointer()) } else { Word::OFF };
    func.usage.scratch = true;
    for at in 0..func.blocks.len() {
        let mut out = Vec::new();
        for inst in std::mem::take(&mut func.blocks[at].insts) {
            if !matches!(inst.op, Spill | Reload) {
                out.push(inst);
                continue;
            }
            let (mut base, mut offset) = (frame, start + 4 * inst.number());
            func.usage.frame_bytes = func.usage.frame_bytes.max(offset + 4);
            if !target.fits_offset(private_segment(target), offset.into()) {
                base = func.temp(Bank::Scalar);
                let far = imm(std::mem::take(&mut offset) * target.stack_scale());
                let address =
                    Inst::new(if frame == Word::OFF { SMovB32 } else { SAddI32 }, inst.span).def(&[base]).arg(&far);
                out.push(if frame == Word::OFF { address } else { address.arg(&[frame]) });
            }
            out.push(frame_access(func, inst.words[0], inst.op == Reload, base, offset, inst.span));
        }
        func.blocks[at].insts = out;
    }
}

fn scalar(op: Opcode, result: Reg, operands: &[Operand], span: Span) -> Inst {
    operands.iter().fold(Inst::new(op, span).def(&[Word::physical(result)]), |inst, operand| inst.arg(operand))
}

fn register(register: Reg) -> Operand {
    Operand::physical(register, 1)
}

/// Where spilled and saved registers go.
struct Saves {
    lane_holders: Vec<Reg>,
    /// The callee-saved registers that the function overwrites.
    sgprs: Vec<Reg>,
    vgprs: Vec<Reg>,
    offset: u32,
}

impl Saves {
    fn new(func: &Function) -> Saves {
        let mut is_written = [false; reg::COUNT];
        func.insts().flat_map(|inst| inst.defs()).for_each(|def| is_written[usize::from(def.reg)] = true);
        let is_saved = |&register: &Reg| {
            is_written[usize::from(register)]
                && func.target.is_callee_saved(register)
                && func.convention == Convention::Function
        };
        let (sgprs, vgprs): (Vec<Reg>, Vec<Reg>) =
            (0..reg::COUNT as Reg).filter(is_saved).partition(|&register| register < reg::V0);
        let first_free =
            is_written[reg::V0.into()..].iter().rposition(|&is_written| is_written).map_or(0, |last| last as u32 + 1);
        let count = (func.usage.lanes + sgprs.len() as u32).div_ceil(func.target.wave_size) as usize;
        let holders = (first_free.max(func.usage.vgprs)..256).filter(|&vgpr| can_hold_lanes(func, vgpr));
        let lane_holders = holders.take(count).map(|vgpr| reg::V0 + vgpr as Reg).collect();
        Saves { lane_holders, sgprs, vgprs, offset: func.usage.frame_bytes.next_multiple_of(4) }
    }

    fn lane_access(&self, func: &Function, sgpr: Reg, slot: u32, is_load: bool, span: Span) -> Option<Inst> {
        let (holder, lane) =
            (*self.lane_holders.get((slot / func.target.wave_size) as usize)?, imm(slot % func.target.wave_size));
        Some(if is_load {
            scalar(VReadLane, sgpr, &[register(holder), lane], span)
        } else {
            scalar(VWriteLane, holder, &[register(sgpr), lane], span)
        })
    }

    /// The code that saves a function's registers, or restores them.
    fn code(&self, func: &Function, is_load: bool, span: Span) -> Option<Vec<Inst>> {
        let (target, pointer) = (func.target, func.target.stack_pointer());
        let end = self.offset + 4 * (self.vgprs.len() + self.lane_holders.len()) as u32;
        let shift = if target.fits_offset(private_segment(target), end.into()) { 0 } else { self.offset };
        let step = |bytes: u32| {
            (shift > 0).then(|| {
                scalar(SAddI32, pointer, &[register(pointer), imm(bytes.wrapping_mul(target.stack_scale()))], span)
            })
        };
        let mut accesses = self.vgprs.iter().chain(&self.lane_holders).zip(0..).map(|(&vgpr, index)| {
            frame_access(
                func,
                Word::physical(vgpr),
                is_load,
                Word::physical(pointer),
                self.offset - shift + 4 * index,
                span,
            )
        });
        let mut code: Vec<Inst> = step(shift).into_iter().chain(accesses.by_ref().take(self.vgprs.len())).collect();
        if !self.lane_holders.is_empty() {
            // Lanes are written whether they are active or not, so all are saved.
            let active = Operand::physical(reg::VCC, target.mask_words());
            code.push(Inst::new(target.mask_op(MaskOp::OrSaveExec), span).def(&active).arg(&target.mask(true)));
            code.extend(accesses);
            code.push(Inst::new(target.mask_op(MaskOp::Move), span).def(&target.exec()).arg(&active));
        }
        code.extend(step(shift.wrapping_neg()));
        let lanes = self
            .sgprs
            .iter()
            .zip(func.usage.lanes..)
            .map(|(&sgpr, slot)| self.lane_access(func, sgpr, slot, is_load, span));
        let at = if is_load { 0 } else { code.len() };
        code.splice(at..at, lanes.collect::<Option<Vec<_>>>()?);
        Some(code)
    }
}

/// Adds the prologue and the epilogue, and lowers what needs the frame's size.
pub(crate) fn build_frame(func: &mut Function) -> ir::Result {
    func.checkable = None;
    let (target, is_function, saves) = (func.target, func.convention == Convention::Function, Saves::new(func));
    let whole = func.span;
    let too_many = || ir::Diagnostic::error(whole, "too many scalar values are alive at once");
    if is_function {
        func.usage.frame_bytes = saves.offset + 4 * (saves.vgprs.len() + saves.lane_holders.len()) as u32;
    }
    let align = if func.usage.calls { target.stack_align } else { 4 };
    let (frame_bytes, pointer) = (func.usage.frame_bytes.next_multiple_of(align), target.stack_pointer());
    check_size(frame_bytes.into(), whole)?;
    let mut blocks = std::mem::take(&mut func.blocks);
    for block in blocks
        .iter_mut()
        .filter(|block| block.insts.iter().any(|inst| matches!(inst.op, Spill | Reload | FrameSize | Call | Return)))
    {
        for inst in std::mem::take(&mut block.insts) {
            let (first, span, out) = (block.insts.len(), inst.span, &mut block.insts);
            let step = |bytes: u32| {
                scalar(SAddI32, pointer, &[register(pointer), imm(bytes.wrapping_mul(target.stack_scale()))], span)
            };
            match inst.op {
                Spill | Reload => out.push(
                    saves
                        .lane_access(func, inst.words[0].reg, inst.number(), inst.op == Reload, span)
                        .ok_or_else(too_many)?,
                ),
                FrameSize => out.push(scalar(SMovB32, inst.defs()[0].reg, &[imm(frame_bytes)], span)),
                Call => {
                    let moves = is_function && frame_bytes > 0;
                    out.extend(moves.then(|| step(frame_bytes)));
                    out.push(
                        Inst::new(SSwapPc, span).def(&Operand::physical(target.return_address(), 2)).arg(inst.group(0)),
                    );
                    out.extend(moves.then(|| step(frame_bytes.wrapping_neg())));
                }
                Return if is_function => {
                    out.extend(saves.code(func, true, span).ok_or_else(too_many)?);
                    out.push(Inst::new(SSetPc, span).arg(inst.group(0)));
                }
                Return if inst.number() == 0 => out.push(Inst::new(SEndpgm, span)),
                _ => out.push(inst.clone()),
            }
            block.insts[first..].iter_mut().for_each(|new| new.pressure = inst.pressure);
        }
    }
    let saving = if is_function { saves.code(func, false, func.span).ok_or_else(too_many)? } else { Vec::new() };
    func.blocks = blocks;
    func.usage.frame_bytes = if func.usage.scratch || is_function { frame_bytes } else { 0 };
    let mut prologue = if is_function { saving } else { entry::prologue(func) };
    if func.usage.calls && !is_function {
        prologue.push(scalar(SMovB32, pointer, &[imm(frame_bytes * target.stack_scale())], func.span));
    }
    func.blocks[0].insts.splice(..0, prologue);
    Ok(())
}
