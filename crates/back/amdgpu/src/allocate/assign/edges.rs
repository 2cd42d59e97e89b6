//! The first edge to reach a block decides where its values are, and later edges copy them there.

use smallvec::SmallVec;

use super::{Assigner, FREE};
use crate::allocate::liveness::phi_operands;
use crate::allocate::moves::Move;
use crate::mir::{Bank, BlockId, Opcode, Reg, Word, reg};

impl Assigner<'_> {
    /// Brings the values to where the block's successors expect them.
    pub(super) fn leave(&mut self, at: BlockId) {
        let bank = self.file.bank;
        let join = self.func.join_after(at);
        let mut moves = Vec::new();
        self.now += 1;
        if let Some(join) = join {
            let results = self.func.blocks[join].phis().iter().map(|phi| phi.defs()[0]).filter(|def| def.is_in(bank));
            let phis: Vec<(Word, Word)> = results.zip(phi_operands(self.func, at, bank)).collect();
            let entry = self.entries[join].take().unwrap_or_else(|| self.first_entry(join, &phis));
            let sources = self.live_in[join]
                .iter()
                .map(|&temp| Some(temp))
                .chain(phis.iter().map(|phi| phi.1.is_temp().then_some(phi.1.value)));
            for (&(_, to), temp) in entry.iter().zip(sources) {
                moves.extend(temp.map(|temp| Move { temp, from: self.places[temp as usize], to }));
            }
            self.entries[join] = Some(entry);
        }
        let other =
            self.func.blocks[at].succs.iter().copied().filter(|&next| Some(next) != join).collect::<SmallVec<[_; 2]>>();
        if moves.iter().any(|step| step.from != step.to) {
            self.holders[self.file.first.into()..][..256].fill(FREE);
            moves.iter().for_each(|step| self.holders[usize::from(step.to)] = step.temp);
            if let Some(&next) = other.first() {
                self.keep_for(next, &mut moves);
            }
            let mut insts = std::mem::take(&mut self.func.blocks[at].insts);
            let end = if bank == Bank::Vector && insts.len() > 1 && insts[insts.len() - 2].op == Opcode::SCmp32 {
                2
            } else {
                1
            };
            let tail = insts.split_off(insts.len() - end);
            self.copy(moves, &tail[0], &mut insts);
            insts.extend(tail);
            self.func.blocks[at].insts = insts;
        }
        for next in other {
            self.entries[next] =
                Some(self.live_in[next].iter().map(|&temp| (temp, self.places[temp as usize])).collect());
        }
    }

    /// Finds places, beside the results of `moves`, for what the other successor needs.
    fn keep_for(&mut self, next: BlockId, moves: &mut Vec<Move>) {
        let needed = self.live_in[next].clone();
        let is_in_the_way =
            |this: &Self, temp: u32| ![FREE, temp].contains(&this.holders[usize::from(this.places[temp as usize])]);
        // Spilling counts a value that both successors need once, so it may stay behind only if no room is needed.
        let needs_room =
            needed.iter().any(|&temp| is_in_the_way(self, temp) && moves.iter().all(|step| step.temp != temp));
        let mut displaced = Vec::new();
        for temp in needed {
            let is_blocked = is_in_the_way(self, temp);
            match moves.iter().find(|step| step.temp == temp).filter(|_| is_blocked || needs_room) {
                Some(step) => self.put(temp, step.to),
                None if is_blocked => displaced.push(temp),
                None => self.put(temp, self.places[temp as usize]),
            }
        }
        for temp in displaced {
            let to = self.find(temp, 1, self.file.end).expect("spilling left room for the copies of an edge");
            moves.push(Move { temp, from: self.places[temp as usize], to });
            self.put(temp, to);
        }
    }

    /// Decides where a join's values are: first those that live through, then its phis.
    fn first_entry(&mut self, join: BlockId, phis: &[(Word, Word)]) -> Vec<(u32, Reg)> {
        let mut entry: Vec<(u32, Reg)> =
            self.live_in[join].iter().map(|&temp| (temp, self.places[temp as usize])).collect();
        entry.iter().for_each(|&(_, register)| self.lock(register, 1));
        let first_phi = entry.len();
        for &(result, operand) in phis {
            let place = operand.is_temp().then(|| self.places[operand.index()]);
            let kept = place.filter(|&place| !self.is_locked(place) && self.is_usable(place));
            if let Some(place) = kept {
                self.lock(place, 1);
                self.hints.note_defined(result.value, place);
            }
            entry.push((result.value, kept.unwrap_or(reg::NONE)));
        }
        for (temp, place) in entry[first_phi..].iter_mut().filter(|entry| entry.1 == reg::NONE) {
            let unclaimed = || {
                (self.file.first..self.file.end).find(|&register| self.is_usable(register) && !self.is_locked(register))
            };
            let fallback = unclaimed().expect("spilling left room for the phis of a block");
            *place = self.choose(&[Word::temp(self.file.bank, *temp)], None).unwrap_or(fallback);
            self.lock(*place, 1);
            self.hints.note_defined(*temp, *place);
        }
        self.now += 1;
        entry
    }
}
