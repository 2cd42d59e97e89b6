//! Keeps apart the instructions whose dependence the hardware does not see.
//!
//! | Processors | First | Then | Cure |
//! | --- | --- | --- | --- |
//! | gfx6 | an ALU writes an SGPR | a scalar load reads it | 4 wait states |
//! | gfx6 to gfx9 | the VALU writes an SGPR | vector memory reads it | 5 wait states |
//! | gfx6 to gfx9 | the VALU writes an SGPR | it selects a lane, or `v_div_fmas` reads it | 4 wait states |
//! | gfx7 to gfx9 | a store of over 64 bits | the VALU overwrites its data | 1 wait state, 2 on gfx942 |
//! | gfx8, gfx9 | the VALU writes a VGPR | a DPP move reads it | 2 wait states |
//! | gfx9 | `m0` is written | an interpolation reads it | 1 wait state |
//! | gfx942 | the VALU writes an SGPR | the VALU reads it | 2 wait states |
//! | gfx942 | a transcendental result | another kind of VALU instruction reads it | 1 wait state |
//! | gfx942 | the VALU writes a VGPR | a lane of it is read | 1 wait state |
//! | gfx101x | vector memory or LDS reads an SGPR | the scalar unit writes it | `vm_vsrc(0)`, or any VALU instruction |
//! | gfx101x | a scalar load reads an SGPR | the VALU writes it | any scalar ALU instruction |
//! | gfx101x | LDS or vector memory, then a branch | the other of the two | `vscnt(0)` |
//! | gfx11 | a transcendental result | the VALU reads it within 5 instructions | `va_vdst(0)` |
//! | gfx11, wave64 | VGPRs written before and after `exec` | the VALU reads both | `va_vdst(0)` |
//! | gfx11, wave64 | the VALU reads a mask, then an ALU writes it | it is read | `sa_sdst(0)`, `va_sdst(0)` or `va_vcc(0)` |
//! | gfx12 | the VALU reads an SGPR, then an ALU writes it | it is read | `sa_sdst(0)`, `va_sdst(0)` or `va_vcc(0)` |

use smallvec::SmallVec;

use super::{Tracker, registers, track};
use crate::mir::Opcode::*;
use crate::mir::{Counter, Detail, Format, Function, Inst, Reg, Traits, Wait, Word, groups, reg};
use crate::target::Target;
use crate::{Features, Generation};

// The fields of `s_waitcnt_depctr`. One that is zero waits.
pub(crate) const ALU_FIELDS: [(&str, u32); 5] =
    [("va_vdst", VA_VDST), ("va_sdst", VA_SDST), ("vm_vsrc", VM_VSRC), ("va_vcc", VA_VCC), ("sa_sdst", SA_SDST)];
const VA_VDST: u32 = 0xf000;
const VA_SDST: u32 = 0x0e00;
const VM_VSRC: u32 = 0x001c;
const VA_VCC: u32 = 0x0002;
const SA_SDST: u32 = 0x0001;

/// On gfx11, the most VALU instructions that can stand between a transcendental result and a read that is too early.
const TRANSCENDENTAL_REACH: u8 = 5;
/// The same for a VGPR from before a change of `exec`: two before the other operand is written, that write, and four
/// after it.
const PARTIAL_FORWARDING_REACH: u8 = 7;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Event {
    ValuWrite,
    SaluWrite,
    Transcendental,
    WideStore,
    /// A VALU result from before the last change of `exec`.
    BeforeExec,
}

#[derive(Clone)]
struct Hazards {
    target: Target,
    /// On GCN, whether any instruction can come too soon after the VALU writes a VGPR.
    watches_vgprs: bool,
    /// Events on registers, each with the wait states since; on gfx11, with the VALU instructions since.
    recent: SmallVec<[(Event, Reg, u8); 12]>,
    /// Two sets of SGPRs that were read, and two that were written after such a read.
    /// On gfx101x they were read by vector and by scalar memory instructions; later, the first by the VALU.
    read: [u128; 2],
    written: [u128; 2],
    /// On gfx101x: bits for LDS and vector memory that were used since the last branch, then before it.
    memory_kinds: u8,
}

pub(crate) fn avoid_hazards(func: &mut Function) {
    let target = func.target;
    if target.generation == Generation::Gfx10 && target.has(Features::RDNA2) {
        return;
    }
    let watches_vgprs = func.usage.dpp || target.has(Features::CDNA3);
    let mut start =
        Hazards { target, watches_vgprs, recent: SmallVec::new(), read: [0; 2], written: [0; 2], memory_kinds: 0 };
    if func.convention == ir::Convention::Function {
        start.assume_any_reads();
    }
    track(func, start);
}

fn sgpr_set(words: &[Word]) -> u128 {
    registers(words)
        .filter(|&register| register < 128 && register != reg::NULL)
        .fold(0, |set, register| set | 1 << register)
}

/// Adds the other register of each pair.
fn pairs(set: u128) -> u128 {
    let even = (set | set >> 1) & (u128::MAX / 3);
    even | even << 1
}

fn is_valu(inst: &Inst) -> bool {
    inst.op.is_valu() || matches!(inst.op, Interpolate | Dpp | Assembly)
}

fn is_salu(inst: &Inst) -> bool {
    inst.op.format() == Format::Salu || matches!(inst.op, AddressOf | Assembly)
}

impl Hazards {
    fn assume_any_reads(&mut self) {
        if self.target.since(Generation::Gfx11) {
            self.read[0] = u128::MAX >> 20;
        }
    }

    fn age_of(&self, event: Event, words: &[Word]) -> Option<u8> {
        let matching =
            self.recent.iter().filter(|recent| recent.0 == event && words.iter().any(|word| word.reg == recent.1));
        matching.map(|recent| recent.2).min()
    }

    fn pass(&mut self, states: u8, horizon: u8) {
        self.recent.retain(|recent| {
            recent.2 += states;
            recent.2 < horizon
        });
    }

    fn note(&mut self, event: Event, affected: impl Iterator<Item = Reg>) {
        self.recent.extend(affected.map(|register| (event, register, 0)));
    }

    /// The wait states that an instruction lacks, up to gfx9.
    fn missing_states(&self, inst: &Inst) -> u8 {
        let (generation, is_cdna3) = (self.target.generation, self.target.has(Features::CDNA3));
        let missing = |&(event, register, age): &(Event, Reg, u8)| {
            let has = |words: &[Word]| words.iter().any(|word| word.reg == register);
            let is_lane_access = matches!(inst.op, VReadLane | VWriteLane);
            let needed: u8 = match event {
                _ if matches!(inst.op, SSwapPc | SSetPc | Return)
                    && event == Event::ValuWrite
                    && register < reg::V0 =>
                {
                    4
                }
                Event::WideStore if is_valu(inst) && has(inst.defs()) => 1 + u8::from(is_cdna3),
                Event::SaluWrite if register == reg::M0 && matches!(inst.op, Interpolate | Assembly) => 1,
                _ if !has(inst.args()) => 0,
                Event::ValuWrite | Event::SaluWrite if inst.is_scalar_memory() && generation == Generation::Gfx6 => 4,
                Event::ValuWrite if register >= reg::V0 => match inst.op {
                    Dpp => 2,
                    VReadLane | VReadFirstLane => u8::from(is_cdna3),
                    _ => 0,
                },
                Event::ValuWrite if inst.is_vector_memory() || inst.op == Assembly => 5,
                Event::ValuWrite
                    if is_lane_access && has(inst.group(1)) || matches!(inst.op, VDivFmasF32 | VDivFmasF64) =>
                {
                    4
                }
                Event::ValuWrite if is_cdna3 && is_valu(inst) => 2,
                Event::Transcendental if is_valu(inst) && !inst.op.is(Traits::TRANSCENDENTAL) => 1,
                _ => 0,
            };
            needed.saturating_sub(age)
        };
        self.recent.iter().map(missing).max().unwrap_or(0)
    }

    fn step_gcn(&mut self, inst: &Inst, cures: &mut Vec<Inst>) {
        let (generation, is_cdna3) = (self.target.generation, self.target.has(Features::CDNA3));
        let missing = self.missing_states(inst);
        if missing > 0 {
            cures.push(Inst::new(SNop, inst.span).with(Detail::Number(u32::from(missing) - 1)));
        }
        self.pass(missing + u8::from(inst.op != Assembly), 5);
        let results = registers(inst.defs());
        if is_valu(inst) {
            let watches_vgprs = self.watches_vgprs;
            self.note(Event::ValuWrite, results.clone().filter(|&register| register < reg::V0 || watches_vgprs));
        }
        if is_salu(inst) {
            self.note(
                Event::SaluWrite,
                results.clone().filter(|&register| generation == Generation::Gfx6 || register == reg::M0),
            );
        }
        if is_cdna3 && inst.op.is(Traits::TRANSCENDENTAL) {
            self.note(Event::Transcendental, results);
        }
        if generation > Generation::Gfx6 && inst.is_vector_memory() {
            let data = groups(inst.args()).last().filter(|data| data.len() > 2 && data[0].is_vgpr());
            self.note(Event::WideStore, registers(data.unwrap_or_default()));
        }
    }

    fn step_rdna1(&mut self, inst: &Inst, cures: &mut Vec<Inst>) {
        let written = sgpr_set(inst.defs()) | if inst.writes_exec() { 3 << reg::EXEC } else { 0 };
        let leaves = matches!(inst.op, SSwapPc | SSetPc);
        if (is_salu(inst) || inst.is_scalar_memory()) && self.read[0] & if leaves { u128::MAX } else { written } != 0 {
            cures.push(Inst::new(SWaitAlu, inst.span).with(Detail::Number(0xffff & !VM_VSRC)));
            self.read[0] = 0;
        }
        if is_valu(inst) && self.read[1] & written != 0 {
            cures.push(Inst::new(SMovB32, inst.span).def(&[Word::physical(reg::NULL)]).arg(&[Word::constant(0)]));
            self.read[1] = 0;
        }
        let kind = u8::from(inst.is_lds()) | u8::from(inst.is_vector_memory()) << 1;
        if kind != 0 && self.memory_kinds >> 2 & !kind != 0 {
            let mut wait = Wait::NONE;
            wait.0[Counter::Store as usize] = 0;
            cures.push(Inst::new(SWait, inst.span).with(Detail::Wait(wait)));
        }
        match inst.detail {
            _ if kind != 0 => {
                (self.memory_kinds, self.read[0]) = (kind, self.read[0] | sgpr_set(inst.args()) | 3 << reg::EXEC)
            }
            _ if inst.is_scalar_memory() => self.read[1] |= sgpr_set(inst.args()),
            _ if inst.op.is_valu() => self.read[0] = 0,
            _ if inst.op.format() == Format::Salu => self.read[1] = 0,
            Detail::Wait(wait) if wait.0[Counter::Lds as usize] == 0 => self.read[1] = 0,
            Detail::Target(_) => self.memory_kinds |= self.memory_kinds << 2 & 0xc,
            _ => {}
        }
    }

    /// The fields to wait for because of VGPRs, on gfx11.
    fn step_forwarding(&mut self, inst: &Inst) -> u32 {
        let (args, leaves) = (inst.args(), matches!(inst.op, SSwapPc | SSetPc) && !self.recent.is_empty());
        let mixes = self.age_of(Event::BeforeExec, args).is_some() && self.age_of(Event::ValuWrite, args).is_some();
        let must_wait = leaves || is_valu(inst) && (self.age_of(Event::Transcendental, args).is_some() || mixes);
        if must_wait || inst.is_vector_memory() || inst.is_lds() || inst.op == Export {
            self.recent.clear();
        }
        if is_valu(inst) {
            // The two halves of a dual instruction count once.
            // Inline assembly may hold no vector instruction at all.
            let counts = inst.op != Assembly && !inst.options.contains(crate::mir::Options::DUAL);
            let reach = if self.target.wave_size == 64 { PARTIAL_FORWARDING_REACH } else { TRANSCENDENTAL_REACH };
            self.pass(counts.into(), reach + 1);
            if inst.op.is(Traits::TRANSCENDENTAL) {
                self.note(Event::Transcendental, registers(inst.defs()));
            }
            self.note(
                Event::ValuWrite,
                registers(inst.defs()).filter({
                    let is_wave64 = self.target.wave_size == 64;
                    move |&register| is_wave64 && register >= reg::V0
                }),
            );
        } else if inst.writes_exec() {
            self.recent
                .iter_mut()
                .filter(|recent| recent.0 == Event::ValuWrite)
                .for_each(|recent| recent.0 = Event::BeforeExec);
        }
        if must_wait { VA_VDST } else { 0 }
    }

    /// The fields to wait for because of SGPRs, on gfx11 in wave64 and on gfx12.
    fn step_sgpr_reads(&mut self, inst: &Inst) -> u32 {
        const VCC: u128 = 3 << reg::VCC;
        let is_gfx12 = self.target.since(Generation::Gfx12);
        let leaves = matches!(inst.op, SSwapPc | SSetPc);
        let tests_vcc = matches!(inst.op, SBranchVccZ | SBranchVccNz);
        let read = if leaves { u128::MAX } else { sgpr_set(inst.args()) | if tests_vcc { VCC } else { 0 } };
        let mut fields = 0;
        if (is_valu(inst) || is_salu(inst) || tests_vcc) && read & self.written[0] != 0 {
            (fields, self.written[0]) = (SA_SDST, 0);
        }
        for (field, set) in [(VA_VCC, VCC), (VA_SDST, !VCC)] {
            if (is_valu(inst) || leaves || !is_gfx12 && (is_salu(inst) || tests_vcc))
                && read & self.written[1] & set != 0
            {
                fields |= field;
                self.written[1] &= !set;
            }
        }
        if is_valu(inst) {
            let reads_mask = inst.op.operands().last() == Some(&b'm');
            let watched = if is_gfx12 {
                inst.args()
            } else {
                groups(inst.args()).last().filter(|_| reads_mask).unwrap_or_default()
            };
            self.read[0] |= pairs(sgpr_set(watched)) & u128::MAX >> 20;
        }
        let written = sgpr_set(inst.defs()) & self.read[0];
        if is_salu(inst) {
            self.written[0] |= written;
        } else if is_valu(inst) {
            self.written[1] |= written;
        }
        if inst.op == SSwapPc {
            self.assume_any_reads();
        }
        fields
    }
}

impl Tracker for Hazards {
    fn merge(&mut self, other: &Hazards) -> bool {
        let before = (self.read, self.written, self.memory_kinds, self.recent.len());
        for index in 0..2 {
            self.read[index] |= other.read[index];
            self.written[index] |= other.written[index];
        }
        self.memory_kinds |= other.memory_kinds;
        for theirs in &other.recent {
            if !self.recent.iter().any(|ours| (ours.0, ours.1) == (theirs.0, theirs.1) && ours.2 <= theirs.2) {
                self.recent.push(*theirs);
            }
        }
        before != (self.read, self.written, self.memory_kinds, self.recent.len())
    }

    fn step(&mut self, inst: &Inst, cures: &mut Vec<Inst>) {
        let fields = match self.target.generation {
            Generation::Gfx10 => return self.step_rdna1(inst, cures),
            Generation::Gfx11 if self.target.wave_size == 64 => self.step_forwarding(inst) | self.step_sgpr_reads(inst),
            Generation::Gfx11 => self.step_forwarding(inst),
            Generation::Gfx12 => self.step_sgpr_reads(inst),
            _ => return self.step_gcn(inst, cures),
        };
        if fields != 0 {
            cures.push(Inst::new(SWaitAlu, inst.span).with(Detail::Number(0xffff & !fields)));
        }
    }
}
