//! Instructions that only make code faster: `s_clause` from gfx10 on, and `s_delay_alu` from gfx11 on.

use super::registers;
use crate::Generation;
use crate::mir::{Detail, Format, Function, Inst, Opcode, Options, Segment, Traits, reg};

/// When a register was last written, by the counts of all VALU instructions and of the transcendental ones.
#[derive(Clone, Copy, Default)]
struct Written {
    valu: u32,
    transcendental: Option<u32>,
}

pub(crate) fn insert_hints(func: &mut Function) {
    if !func.target.since(Generation::Gfx10) {
        return;
    }
    let has_delays = func.target.since(Generation::Gfx11);
    let mut delays = Delays { written: [Written::default(); reg::COUNT], valu: 8, transcendental: 8, open: None };
    for block in &mut func.blocks {
        let insts = std::mem::take(&mut block.insts);
        let (out, mut clause_end) = (&mut block.insts, 0);
        out.reserve(insts.len() * 5 / 4);
        delays.open = None;
        for (index, inst) in insts.iter().enumerate() {
            let hint =
                |op, number| Inst { pressure: inst.pressure, ..Inst::new(op, inst.span).with(Detail::Number(number)) };
            if index >= clause_end && clause_kind(inst).is_some() {
                let length =
                    insts[index..].iter().take(32).take_while(|next| clause_kind(next) == clause_kind(inst)).count();
                out.extend((length > 1).then(|| hint(Opcode::SClause, length as u32 - 1)));
                clause_end = index + length;
            }
            if has_delays && inst.op.is_valu() && !inst.options.contains(Options::PAIRED) {
                let halves = &insts[index..=index + usize::from(inst.options.contains(Options::DUAL))];
                if let Some(dependence) = delays.step(halves, out.last()) {
                    delays.add(dependence, out, hint(Opcode::SDelayAlu, dependence));
                }
            } else if !inst.op.is_valu() {
                registers(inst.defs()).for_each(|register| delays.written[usize::from(register)] = Written::default());
            }
            out.push(inst.clone());
        }
    }
}

/// Loads of one kind can form a clause.
fn clause_kind(inst: &Inst) -> Option<Segment> {
    let memory = inst.memory().filter(|memory| memory.is_load() && memory.segment != Segment::Lds)?;
    Some(memory.segment)
}

struct Delays {
    written: [Written; reg::COUNT],
    valu: u32,
    transcendental: u32,
    /// The position of the last `s_delay_alu`, if it has room for a second dependence.
    open: Option<usize>,
}

impl Delays {
    /// The number by which `s_delay_alu` names what an instruction has to wait for.
    fn step(&mut self, halves: &[Inst], previous: Option<&Inst>) -> Option<u32> {
        const SALU_CYCLE: u32 = 9;
        let read = || halves.iter().flat_map(|inst| registers(inst.args()));
        let sources = || read().map(|register| self.written[usize::from(register)]);
        let transcendental =
            sources().filter(|source| self.valu - source.valu < 10).filter_map(|source| source.transcendental).max();
        let transcendental =
            transcendental.map(|count| self.transcendental - count + 1).filter(|&back| back <= 3).map(|back| back + 4);
        let valu = sources().map(|source| self.valu - source.valu + 1).min().filter(|&back| back <= 4);
        let previous = previous.filter(|previous| previous.op.format() == Format::Salu);
        let salu = previous
            .is_some_and(|previous| read().any(|register| registers(previous.defs()).any(|def| def == register)));
        let dependence = transcendental.or(valu).or(salu.then_some(SALU_CYCLE));
        self.valu += 1;
        for inst in halves {
            let is_transcendental = inst.op.is(Traits::TRANSCENDENTAL);
            self.transcendental += u32::from(is_transcendental);
            let written = Written { valu: self.valu, transcendental: is_transcendental.then_some(self.transcendental) };
            registers(inst.defs()).for_each(|register| self.written[usize::from(register)] = written);
        }
        dependence
    }

    fn add(&mut self, dependence: u32, out: &mut Vec<Inst>, hint: Inst) {
        let skipped = |open: usize| {
            out[open + 1..].iter().take(12).filter(|inst| !inst.options.contains(Options::PAIRED)).count() as u32
        };
        match self.open.take().map(|open| (open, skipped(open))).filter(|&(_, skipped)| skipped <= 5) {
            Some((open, skipped)) => {
                out[open].detail = Detail::Number(out[open].number() | skipped << 4 | dependence << 7)
            }
            None => {
                self.open = Some(out.len());
                out.push(hint);
            }
        }
    }
}
