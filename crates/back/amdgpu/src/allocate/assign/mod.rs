//! Gives each temporary of one bank a register, in one sweep over SSA form.
//!
//! Every temporary is one word, so any can move to any free register. When an instruction needs
//! consecutive or particular registers, those in the way move, and all its moves make one parallel copy.

mod edges;
mod search;

use ir::Result;
use smallvec::SmallVec;

use super::hints::Hints;
use super::liveness::Liveness;
use super::moves::{Move, sequence};
use crate::Generation;
use crate::mir::{Bank, BlockId, Function, Inst, Marks, Opcode, Options, Reg, Word, groups, groups_mut, reg};

const FREE: u32 = u32::MAX;

/// The registers of a bank that temporaries may have.
pub(super) struct File {
    pub bank: Bank,
    pub first: Reg,
    pub end: Reg,
    /// Up to here more registers cost no occupancy, so they are preferred to copies.
    pub comfortable_end: Reg,
    pub reserved: SmallVec<[Reg; 8]>,
}

struct Assigner<'f> {
    func: &'f mut Function,
    file: &'f File,
    live_in: Vec<Vec<u32>>,
    hints: Hints,
    holders: [u32; reg::COUNT],
    places: Vec<Reg>,
    /// Registers that the current instruction has claimed, by the number of that instruction.
    locks: [u32; reg::COUNT],
    now: u32,
    /// Below this, registers are used anyway.
    bound: Reg,
    live_count: u32,
    /// Each temporary that has moved for the current instruction, and where from.
    moved: Vec<(u32, Reg)>,
    entries: Vec<Option<Vec<(u32, Reg)>>>,
    is_shared_by_blocks: Vec<bool>,
    /// On gfx12: the pairs of SGPRs that the VALU has read. Each later write to one costs a wait.
    spoilt_pairs: Option<u64>,
    /// The VGPRs that are alive where the most are, and that place.
    peak: (Vec<u32>, ir::Span),
}

/// Returns the temporaries that are alive where the most are, and that place.
pub(super) fn assign(func: &mut Function, file: &File, liveness: Liveness) -> Result<(Vec<u32>, ir::Span)> {
    let mut is_shared_by_blocks = func.table(false);
    liveness.live_in.iter().flatten().for_each(|&temp| is_shared_by_blocks[temp as usize] = true);
    let wanted = if file.bank == Bank::Scalar { file.comfortable_end } else { file.first + liveness.peak as Reg };
    // Around calls, every SGPR counts as read.
    let is_alone = func.convention != ir::Convention::Function && !func.usage.calls;
    let minds_valu_reads = file.bank == Bank::Scalar && func.target.since(Generation::Gfx12) && is_alone;
    let mut assigner = Assigner {
        hints: Hints::new(func, file.bank, &is_shared_by_blocks),
        holders: [FREE; reg::COUNT],
        places: func.table(reg::NONE),
        locks: [0; reg::COUNT],
        now: 1,
        bound: wanted.min(file.end),
        live_count: 0,
        moved: Vec::new(),
        entries: vec![None; func.blocks.len()],
        is_shared_by_blocks,
        spoilt_pairs: minds_valu_reads.then_some(0),
        peak: (Vec::new(), func.span),
        live_in: liveness.live_in,
        file,
        func,
    };
    (0..assigner.func.blocks.len()).try_for_each(|block| assigner.block(block))?;
    Ok(assigner.peak)
}

impl Assigner<'_> {
    fn block(&mut self, at: BlockId) -> Result {
        let bank = self.file.bank;
        self.holders[self.file.first.into()..][..256].fill(FREE);
        let entry = self.entries[at].take().unwrap_or_default();
        entry.iter().for_each(|&(temp, register)| self.put(temp, register));
        self.live_count = entry.len() as u32;
        self.entries[at] = Some(entry).filter(|_| self.func.blocks[at].preds.last().is_some_and(|&last| last >= at));

        let insts = std::mem::take(&mut self.func.blocks[at].insts);
        let mut out = Vec::with_capacity(insts.len() + 4);
        for mut inst in insts {
            let is_constant = matches!(inst.op, Opcode::SMovB32 | Opcode::VMovB32) && inst.defs()[0].is_in(bank);
            if is_constant && inst.defs()[0].has(Marks::KILL) && inst.args()[0].as_constant().is_some() {
                continue;
            }
            inst.pressure[bank as usize] = self.live_count as u16;
            if !inst.is_phi() {
                self.instruction(&mut inst, &mut out)?;
            } else if inst.defs()[0].is_in(bank) {
                inst.defs_mut()[0].reg = self.places[inst.defs()[0].index()];
                self.release(inst.defs());
            }
            out.push(inst);
        }
        self.func.blocks[at].insts = out;
        self.leave(at);
        Ok(())
    }

    fn put(&mut self, temp: u32, register: Reg) {
        (self.holders[usize::from(register)], self.places[temp as usize]) = (temp, register);
    }

    fn release(&mut self, words: &[Word]) {
        for word in words.iter().filter(|word| word.has(Marks::KILL) && word.is_in(self.file.bank)) {
            self.holders[usize::from(word.reg)] = FREE;
            self.live_count -= 1;
        }
    }

    fn is_usable(&self, register: Reg) -> bool {
        (self.file.first..self.file.end).contains(&register) && !self.file.reserved.contains(&register)
    }

    fn is_locked(&self, register: Reg) -> bool {
        self.locks[usize::from(register)] == self.now
    }

    fn is_free(&self, register: Reg) -> bool {
        self.holders[usize::from(register)] == FREE && !self.is_locked(register)
    }

    fn lock(&mut self, start: Reg, width: usize) {
        self.locks[start.into()..][..width].fill(self.now);
        if start >= self.file.first && start < self.file.end {
            self.bound = self.bound.max(start + width as Reg).min(self.file.end);
        }
    }

    /// Whether an operand may start at a register.
    fn can_start(&self, start: Reg, width: usize) -> bool {
        let is_vcc = self.file.bank == Bank::Scalar && start == reg::VCC && width <= 2;
        is_vcc
            || usize::from(start).is_multiple_of(self.func.target.alignment(self.file.bank, width))
                && (start..start.saturating_add(width as Reg)).all(|register| self.is_usable(register))
                && start < self.file.end
    }

    fn fits(&self, start: Reg, width: usize) -> bool {
        self.can_start(start, width) && (start..start + width as Reg).all(|register| self.is_free(register))
    }

    fn relocate(&mut self, temp: u32, to: Reg) {
        let from = self.places[temp as usize];
        if self.moved.iter().all(|moved| moved.0 != temp) {
            self.moved.push((temp, from));
        }
        if self.holders[usize::from(from)] == temp {
            self.holders[usize::from(from)] = FREE;
        }
        self.put(temp, to);
    }

    /// Locks registers, puts `members` there, and moves what was in the way to free registers.
    fn claim(&mut self, start: Reg, width: usize, members: &[Word]) -> Option<()> {
        let is_member = |temp: u32| members.iter().any(|member| member.value == temp);
        let holders = self.holders[start.into()..][..width].iter().copied();
        let evicted: SmallVec<[u32; 8]> = holders.filter(|&temp| temp != FREE && !is_member(temp)).collect();
        self.lock(start, width);
        members.iter().zip(start..).for_each(|(member, register)| self.relocate(member.value, register));
        evicted.into_iter().try_for_each(|temp| self.evict(temp, &|_| true))
    }

    fn evict(&mut self, temp: u32, suits: &dyn Fn(Reg) -> bool) -> Option<()> {
        let to = (self.file.first..self.file.end).find(|&register| self.fits(register, 1) && suits(register))?;
        self.bound = self.bound.max(to + 1);
        self.relocate(temp, to);
        Some(())
    }

    fn instruction(&mut self, inst: &mut Inst, out: &mut Vec<Inst>) -> Result {
        let bank = self.file.bank;
        if !inst.words.iter().any(|word| word.is_in(bank)) && inst.op != Opcode::Call {
            return Ok(());
        }
        self.now += 1;
        if self.place(inst).is_none() {
            return Err(super::too_few_registers(bank, inst.span.or(self.func.span)));
        }
        if !self.moved.is_empty() {
            let moves =
                self.moved.drain(..).map(|(temp, from)| Move { temp, from, to: self.places[temp as usize] }).collect();
            self.copy(moves, inst, out);
        }
        inst.args_mut().iter_mut().filter(|arg| arg.is_in(bank)).for_each(|arg| arg.reg = self.places[arg.index()]);
        if let Some(spoilt) = self.spoilt_pairs.as_mut().filter(|_| inst.op.is_valu()) {
            inst.args().iter().filter(|arg| arg.is_in(bank)).for_each(|arg| *spoilt |= 1 << (arg.reg / 2));
        }
        let before = self.live_count;
        self.release(inst.args());
        for def in inst.defs().iter().filter(|def| def.is_in(bank)) {
            self.put(def.value, def.reg);
            self.hints.note_defined(def.value, def.reg);
            self.live_count += 1;
        }
        inst.pressure[bank as usize] = self.live_count.max(before) as u16;
        if self.live_count as usize > self.peak.0.len() && bank == Bank::Vector {
            self.peak.0.clear();
            self.peak.0.extend(
                self.holders[reg::V0.into()..].iter().filter(|&&holder| holder != FREE).take(self.live_count as usize),
            );
            self.peak.1 = inst.span.or(self.peak.1);
        }
        self.release(inst.defs());
        Ok(())
    }

    /// Moves temporaries as the operands need, and chooses the registers of the results.
    fn place(&mut self, inst: &mut Inst) -> Option<()> {
        let bank = self.file.bank;
        let own = |group: &&[Word]| group[0].is_in(bank);
        for group in groups(inst.args()).filter(own).filter(|group| group[0].has(Marks::FIXED)) {
            self.claim(group[0].reg, group.len(), group)?;
        }
        if inst.op == Opcode::Call {
            return self.shelter(inst);
        }
        let is_early = inst.options.contains(Options::EARLY_CLOBBER);
        for group in groups(inst.defs()).filter(own).filter(|group| group[0].has(Marks::FIXED)) {
            if !self.is_locked(group[0].reg) {
                self.claim(group[0].reg, group.len(), &[])?;
            }
        }
        let mut wide: SmallVec<[&[Word]; 4]> =
            groups(inst.args()).filter(own).filter(|group| group.len() > 1 && !group[0].has(Marks::FIXED)).collect();
        while let Some(widest) = (0..wide.len()).max_by_key(|&index| (wide[index].len(), self.is_in_place(wide[index])))
        {
            let group = wide.swap_remove(widest);
            let start = if self.is_in_place(group) {
                self.places[group[0].index()]
            } else {
                self.cheapest(group.len(), group)?
            };
            self.claim(start, group.len(), group)?;
        }
        drop(wide);

        // The registers of operands that end here can take results, unless something must move out for one.
        let ending = inst.args().iter().filter(|arg| arg.is_in(bank) && arg.has(Marks::KILL) && !is_early);
        let ending: SmallVec<[Word; 8]> = ending.map(|arg| arg.at(self.places[arg.index()])).collect();
        let tied = groups(inst.args())
            .last()
            .filter(|group| inst.options.contains(Options::TIED) && own(group))
            .map(|group| self.places[group[0].index()]);
        let (op, mut taken) = (inst.op, SmallVec::<[Reg; 8]>::new());
        let preferred = match op {
            Opcode::Move | Opcode::VFmaF32 => {
                inst.args().last().filter(|arg| arg.is_in(bank)).map(|arg| self.places[arg.index()])
            }
            _ => None,
        };
        for (index, group) in groups_mut(inst.defs_mut()).enumerate().filter(|(_, group)| group[0].is_in(bank)) {
            let start = match tied.filter(|_| index == 0) {
                _ if group[0].has(Marks::FIXED) => group[0].reg,
                Some(start) => start,
                None if op.results().get(index) == Some(&b'm')
                    && let Some(start) = self.mask_register(group, op, &ending) =>
                {
                    start
                }
                None => {
                    let lent: SmallVec<[(Word, u32); 8]> = ending
                        .iter()
                        .filter(|word| !taken.contains(&word.reg) && self.places[word.index()] == word.reg)
                        .map(|&word| (word, std::mem::take(&mut self.locks[usize::from(word.reg)])))
                        .collect();
                    lent.iter().for_each(|(word, _)| self.holders[usize::from(word.reg)] = FREE);
                    let free = self.choose(group, preferred);
                    lent.iter().for_each(|&(word, lock)| {
                        (self.holders[usize::from(word.reg)], self.locks[usize::from(word.reg)]) = (word.value, lock)
                    });
                    match free {
                        Some(start) => start,
                        None => {
                            let start = self.cheapest(group.len(), &[])?;
                            self.claim(start, group.len(), &[])?;
                            start
                        }
                    }
                }
            };
            if start != reg::NULL {
                self.lock(start, group.len());
            }
            for (word, register) in group.iter_mut().zip(start..) {
                *word = if start == reg::NULL {
                    Word::physical(reg::NULL).with(word.marks & Marks::JOINED)
                } else {
                    word.at(register)
                };
                taken.push(register);
            }
        }
        Some(())
    }

    fn is_in_place(&self, group: &[Word]) -> bool {
        let start = self.places[group[0].index()];
        group.iter().zip(start..).all(|(word, register)| self.places[word.index()] == register)
            && (self.can_start(start, group.len())
                || start >= self.file.end
                    && start.is_multiple_of(self.func.target.alignment(self.file.bank, group.len()) as Reg)
                    && start < reg::VCC - 8)
    }

    /// Moves what outlives a call to the registers that callees keep.
    fn shelter(&mut self, call: &Inst) -> Option<()> {
        let target = self.func.target;
        let ends = |temp: u32| {
            call.args().iter().any(|arg| arg.is_in(self.file.bank) && arg.value == temp && arg.has(Marks::KILL))
        };
        let exposed = (self.file.first..self.file.first + 256).filter(|&register| !target.is_callee_saved(register));
        let temps: Vec<u32> = exposed
            .map(|register| self.holders[usize::from(register)])
            .filter(|&temp| temp != FREE && !ends(temp))
            .collect();
        temps.into_iter().try_for_each(|temp| self.evict(temp, &|register| target.is_callee_saved(register)))
    }

    fn copy(&mut self, moves: Vec<Move>, before: &Inst, out: &mut Vec<Inst>) {
        let is_spare = |&register: &Reg| self.is_usable(register) && self.holders[usize::from(register)] == FREE;
        let spare = (self.file.first..self.file.end).find(is_spare).filter(|_| self.file.bank == Bank::Scalar);
        let first = out.len();
        sequence(moves, self.file.bank, spare, before, out);
        for inst in out[first..]
            .iter_mut()
            .filter(|inst| inst.op == Opcode::Move && self.hints.is_undefined(inst.defs()[0].value))
        {
            inst.rewrite(Opcode::Undefined, &[]);
        }
    }
}
