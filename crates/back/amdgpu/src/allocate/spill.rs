//! Lowers the need for registers of one bank to a limit.
//!
//! Within a block, the value whose next use is furthest gives way (Belady's rule). A value that has to
//! give way while later blocks need it stays in memory at every block boundary, so no phi is ever added.
//! It is stored once, after its definition. Constants are made again instead.

use std::cmp::Reverse;

use ir::Result;

use super::Slots;
use super::liveness::{Liveness, phi_operands};
use crate::mir::{Bank, BlockId, Detail, Function, Inst, Opcode, Word};

const NEVER: u32 = u32::MAX;
/// How many registers the phis of a block leave to the values that pass through it.
const BESIDE_PHIS: u32 = 8;

#[derive(Clone, Copy, Default)]
struct Temp {
    /// Its uses, with those in loops counting more.
    weight: u32,
    constant: Option<u32>,
    in_memory: bool,
    is_reloaded: bool,
    /// The block, counted from 1, that is being scanned and whose successors need it.
    live_out_of: u32,
    next_use: u32,
    /// What holds it in a register now.
    holder: Option<u32>,
    /// The last block in which it is alive.
    last_block: u32,
    slot: u32,
}

struct Spiller<'f> {
    func: &'f mut Function,
    bank: Bank,
    limit: usize,
    /// How many registers a call keeps.
    kept_by_calls: usize,
    live_in: Vec<Vec<u32>>,
    temps: Vec<Temp>,
    held: Vec<u32>,
    /// False while the values that stay in memory are chosen.
    is_final: bool,
    stamp: u32,
}

/// Leaves `Spill` and `Reload` instructions, and returns how many slots they use.
pub(super) fn spill(func: &mut Function, bank: Bank, limit: u32, kept_by_calls: u32, before: &Liveness) -> Result<u32> {
    let mut taken = if bank == Bank::Scalar { func.usage.lanes } else { 0 };
    if before.demand > limit {
        let room = limit.saturating_sub(BESIDE_PHIS).max(limit / 2 - 1);
        taken = demote_phis(func, bank, room as usize, &before.live_in, taken);
    }
    let Liveness { live_in, crowded_out, .. } = Liveness::new(func, bank);
    let temps = survey(func, bank, &live_in, &crowded_out);
    let (limit, kept_by_calls) = (limit as usize, kept_by_calls as usize);
    let mut spiller =
        Spiller { func, bank, limit, kept_by_calls, live_in, temps, held: Vec::new(), is_final: false, stamp: 0 };
    let deepest = spiller.func.blocks.iter().map(|block| block.flow.depth.min(4)).max().unwrap_or(0);
    for depth in (0..=deepest).rev() {
        for block in 0..spiller.func.blocks.len() {
            if spiller.func.blocks[block].flow.depth.min(4) == depth {
                spiller.scan(block)?;
            }
        }
    }
    spiller.is_final = true;
    (0..spiller.func.blocks.len()).try_for_each(|block| spiller.scan(block))?;
    Ok(spiller.store(taken))
}

/// Passes through memory the phis of a block that do not fit in `room` registers, in slots from `slots` on. Returns
/// the end of the slots.
fn demote_phis(func: &mut Function, bank: Bank, room: usize, live_in: &[Vec<u32>], mut slots: u32) -> u32 {
    for (at, live_in) in live_in.iter().enumerate() {
        let count = func.blocks[at].phi_count();
        let mut needed = 0;
        let is_excess = |phi: &mut Inst| {
            if !phi.defs()[0].is_in(bank) {
                return false;
            }
            let has_lasting_operand = phi.args().iter().any(|arg| arg.is_temp() && live_in.contains(&arg.value));
            needed += 1 + usize::from(has_lasting_operand);
            needed > room
        };
        let demoted: Vec<Inst> = func.blocks[at].insts.extract_if(..count, is_excess).collect();
        let slot = |index: usize| Detail::Number(slots + index as u32);
        for (edge, pred) in func.blocks[at].preds.clone().into_iter().enumerate().filter(|_| !demoted.is_empty()) {
            let given = demoted.iter().enumerate().filter(|(_, phi)| phi.args()[edge].is_temp());
            let stores =
                given.map(|(index, phi)| Inst::new(Opcode::Spill, phi.span).arg(&[phi.args()[edge]]).with(slot(index)));
            let end = insertion_point(func, pred, bank);
            func.blocks[pred].insts.splice(end..end, stores);
        }
        let loads = demoted
            .iter()
            .enumerate()
            .map(|(index, phi)| Inst::new(Opcode::Reload, phi.span).def(phi.defs()).with(slot(index)));
        func.blocks[at].insts.splice(count - demoted.len()..count - demoted.len(), loads);
        slots += demoted.len() as u32;
        func.usage.spilled[bank as usize] += demoted.len() as u32;
        func.usage.spill_spans.extend(demoted.iter().map(|phi| phi.span));
    }
    slots
}

/// Where spill code goes at the end of a block. That of VGPRs may change SCC.
fn insertion_point(func: &Function, block: BlockId, bank: Bank) -> usize {
    if bank == Bank::Vector { func.blocks[block].end_of_body() } else { func.blocks[block].insts.len() - 1 }
}

fn survey(func: &Function, bank: Bank, live_in: &[Vec<u32>], crowded_out: &[u32]) -> Vec<Temp> {
    let mut temps = func.table(Temp::default());
    for (at, block) in func.blocks.iter().enumerate() {
        let weight = 1 << (3 * block.flow.depth.min(6));
        let args = block.insts.iter().filter(|inst| !inst.is_phi()).flat_map(|inst| inst.args()).copied();
        for arg in args.chain(phi_operands(func, at, bank)).filter(|arg| arg.is_in(bank)) {
            let temp = &mut temps[arg.index()];
            (temp.weight, temp.last_block) = (temp.weight.saturating_add(weight), at as u32);
        }
        for inst in &block.insts {
            for def in inst.defs().iter().filter(|def| def.is_in(bank)) {
                let is_move = matches!(inst.op, Opcode::SMovB32 | Opcode::VMovB32);
                temps[def.index()].constant = is_move.then(|| inst.args()[0].as_constant()).flatten();
                temps[def.index()].last_block = at as u32;
            }
        }
        live_in[at].iter().for_each(|&temp| temps[temp as usize].last_block = at as u32);
    }
    // What is crowded out counts as alive to the end of the loops around its last use.
    let latches = func.blocks.iter().enumerate().map(|(at, block)| block.preds.last().map_or(at, |&last| last.max(at)));
    let loop_ends: Vec<usize> = latches
        .scan(0, |end, latch| {
            *end = latch.max(*end);
            Some(*end)
        })
        .collect();
    for &temp in crowded_out {
        let temp = &mut temps[temp as usize];
        (temp.in_memory, temp.last_block) = (true, loop_ends[temp.last_block as usize] as u32);
    }
    temps
}

impl Spiller<'_> {
    fn must_stay(&self, temp: u32) -> bool {
        let temp = self.temps[temp as usize];
        temp.live_out_of == self.stamp && !temp.in_memory
    }

    /// Frees registers until at most `room` are held. Values needed at `now` stay.
    fn make_room(&mut self, room: usize, now: u32, span: ir::Span) -> Result {
        while self.held.len() > room {
            let may_go = |&(_, &temp): &(usize, &u32)| {
                self.temps[temp as usize].next_use > now && !(self.is_final && self.must_stay(temp))
            };
            let urgency = |&(_, &temp): &(usize, &u32)| {
                let temp = self.temps[temp as usize];
                (temp.constant.is_some() && temp.next_use - now > 16, temp.next_use, Reverse(temp.weight))
            };
            let Some((index, _)) = self.held.iter().enumerate().filter(may_go).max_by_key(urgency) else {
                return Err(super::too_few_registers(self.bank, span.or(self.func.span)));
            };
            let temp = &mut self.temps[self.held.swap_remove(index) as usize];
            temp.holder = None;
            temp.in_memory |= temp.live_out_of == self.stamp || now == 0;
        }
        Ok(())
    }

    fn hold(&mut self, temp: u32, holder: u32) {
        self.temps[temp as usize].holder = Some(holder);
        self.held.push(temp);
    }

    /// Frees the registers of values that the rest of the block does not need.
    fn release_finished(&mut self) {
        let mut held = std::mem::take(&mut self.held);
        held.retain(|&temp| {
            let is_needed = self.temps[temp as usize].next_use != NEVER || self.must_stay(temp);
            self.temps[temp as usize].holder.take_if(|_| !is_needed);
            is_needed
        });
        self.held = held;
    }

    /// Brings operands, which are needed at `now`, to registers, with room for `extra` more.
    fn fetch(&mut self, args: &mut [Word], extra: usize, now: u32, span: ir::Span, out: &mut Vec<Inst>) -> Result {
        let bank = self.bank;
        for arg in args.iter_mut().filter(|arg| arg.is_in(bank)) {
            if self.temps[arg.index()].holder.is_none() {
                self.make_room(self.limit - 1, now, span)?;
                let holder = if self.is_final { self.reload(arg.value, span, out) } else { arg.value };
                self.hold(arg.value, holder);
            }
            arg.value = self.temps[arg.index()].holder.expect("the operand is held");
        }
        self.make_room(self.limit.saturating_sub(extra), now, span)
    }

    fn reload(&mut self, temp: u32, span: ir::Span, out: &mut Vec<Inst>) -> u32 {
        let (holder, data) = (self.func.temp(self.bank), &mut self.temps[temp as usize]);
        data.is_reloaded |= data.constant.is_none();
        out.push(match data.constant {
            Some(bits) => Inst::new([Opcode::SMovB32, Opcode::VMovB32][self.bank as usize], span)
                .def(&[holder])
                .arg(&[Word::constant(bits)]),
            // The slot takes the place of the temporary's number later.
            None => Inst::new(Opcode::Reload, span).def(&[holder]).with(Detail::Text(temp)),
        });
        holder.value
    }

    fn scan(&mut self, at: BlockId) -> Result {
        let bank = self.bank;
        self.stamp += 1;
        for next in self.func.blocks[at].succs.clone() {
            self.live_in[next].iter().for_each(|&temp| self.temps[temp as usize].live_out_of = self.stamp);
        }
        let mut given: Vec<Word> = phi_operands(self.func, at, bank).collect();
        let end = insertion_point(self.func, at, bank);
        let insts = if self.is_final {
            self.func.blocks[at].insts.drain(..).collect()
        } else {
            self.func.blocks[at].insts.clone()
        };
        let (phi_count, last) = (insts.iter().take_while(|inst| inst.is_phi()).count(), insts.len() as u32 + 1);
        // Instructions are numbered from 1. For each operand, from the last to the first: when it is next used.
        let words = insts.iter().flat_map(|inst| if inst.is_phi() { inst.defs() } else { &inst.words });
        let named = words.filter(|word| word.is_in(bank)).map(|word| word.value);
        named.chain(self.live_in[at].iter().copied()).for_each(|temp| self.temps[temp as usize].next_use = NEVER);
        given.iter().filter(|word| word.is_temp()).for_each(|word| self.temps[word.index()].next_use = last);
        let mut later_uses = Vec::new();
        for (index, inst) in insts.iter().enumerate().skip(phi_count).rev() {
            for arg in inst.args().iter().rev().filter(|arg| arg.is_in(bank)) {
                later_uses
                    .push((arg.value, std::mem::replace(&mut self.temps[arg.index()].next_use, index as u32 + 1)));
            }
        }

        for temp in self.live_in[at].clone() {
            if !self.temps[temp as usize].in_memory {
                self.hold(temp, temp);
            }
        }
        let phi_results = || insts[..phi_count].iter().map(|phi| phi.defs()[0]).filter(|def| def.is_in(bank));
        self.make_room(self.limit - phi_results().count(), 0, self.func.span)?;
        phi_results().for_each(|def| self.hold(def.value, def.value));
        let (mut out, mut tail) = (Vec::with_capacity(insts.len()), 0);
        for (index, mut inst) in insts.into_iter().enumerate() {
            tail += usize::from(index >= end);
            let (now, span) = (index as u32 + 1, inst.span);
            let results = inst.defs().iter().filter(|def| def.is_in(bank)).count();
            if index >= phi_count && inst.words.iter().any(|word| word.is_in(bank)) || inst.op == Opcode::Call {
                let uses = inst.args().iter().filter(|arg| arg.is_in(bank)).count();
                let is_call = inst.op == Opcode::Call;
                self.release_finished();
                self.fetch(inst.args_mut(), if is_call { 0 } else { results }, now, span, &mut out)?;
                for (temp, next_use) in later_uses.drain(later_uses.len() - uses..).rev() {
                    self.temps[temp as usize].next_use = next_use;
                }
                if is_call {
                    self.release_finished();
                    self.make_room(self.kept_by_calls.min(self.limit.saturating_sub(results)), now, span)?;
                }
                inst.defs().iter().filter(|def| def.is_in(bank)).for_each(|def| self.hold(def.value, def.value));
            }
            out.push(inst);
        }

        self.release_finished();
        let (span, mut reloads, count) = (out[out.len() - 1].span, Vec::new(), given.len());
        let through_join = self.func.join_after(at).map_or(&[][..], |join| &self.live_in[join]);
        let is_needed_twice = |&index: &usize| {
            let word = given[index];
            !word.is_temp()
                || !self.temps[word.index()].in_memory && through_join.contains(&word.value)
                || given[..index].iter().any(|other| other.is_same(word))
        };
        let copies = (0..count).filter(is_needed_twice).count();
        self.fetch(&mut given, copies, last, span, &mut reloads)?;
        std::mem::take(&mut self.held).iter().for_each(|&temp| self.temps[temp as usize].holder = None);
        if self.is_final {
            let end = out.len() - if bank == Bank::Vector { tail } else { 1 };
            out.splice(end..end, reloads);
            self.func.blocks[at].insts = out;
            if let Some(join) = self.func.join_after(at) {
                let edge = self.func.blocks[join].edge_from(at);
                let phis = self.func.blocks[join].insts.iter_mut().take_while(|inst| inst.is_phi());
                phis.filter(|phi| phi.defs()[0].is_in(bank))
                    .zip(given)
                    .for_each(|(phi, word)| phi.args_mut()[edge] = word);
            }
        }
        Ok(())
    }

    /// Stores what is reloaded, in slots from `first` on. Returns their end.
    fn store(&mut self, first: u32) -> u32 {
        let mut slots = Slots::new(first, 1);
        for at in 0..self.func.blocks.len() {
            let (mut out, mut stores) = (Vec::new(), Vec::new());
            for mut inst in std::mem::take(&mut self.func.blocks[at].insts) {
                if !inst.is_phi() {
                    out.append(&mut stores);
                }
                if let (Opcode::Reload, Detail::Text(temp)) = (inst.op, inst.detail) {
                    inst.detail = Detail::Number(self.temps[temp as usize].slot);
                }
                for def in inst.defs().iter().filter(|def| def.is_in(self.bank)) {
                    let Some(temp) = self.temps.get_mut(def.index()).filter(|temp| temp.is_reloaded) else { continue };
                    temp.slot = slots.take(at..=temp.last_block as usize);
                    stores
                        .push(Inst::new(Opcode::Spill, inst.span).arg(&[def.plain()]).with(Detail::Number(temp.slot)));
                    self.func.usage.spilled[self.bank as usize] += 1;
                    self.func.usage.spill_spans.push(inst.span);
                }
                out.push(inst);
            }
            self.func.blocks[at].insts = out;
        }
        slots.end
    }
}
