//! Which registers a temporary should get: those that save copies and waits, and cost no occupancy.

use super::{Assigner, FREE};
use crate::Generation;
use crate::allocate::hints::Group;
use crate::mir::{Marks, Opcode, Reg, Word, reg};

/// Operands of the VALU leave the SGPRs from here on unspoilt, for values that only the scalar unit sees.
const UNSPOILT: Reg = 48;

impl Assigner<'_> {
    /// Free registers for a result, if there are any that cost no occupancy.
    pub(super) fn choose(&mut self, result: &[Word], preferred: Option<Reg>) -> Option<Reg> {
        let width = result.len();
        let reach = self.bound.max(self.file.comfortable_end).min(self.bound + 4);
        let is_good = |start: Reg| self.fits(start, width) && (start + width as Reg <= reach || start == reg::VCC);
        for (index, word) in result.iter().enumerate() {
            if let Some(start) =
                self.hints.wishes(word.value).map(|wish| wish.wrapping_sub(index as Reg)).find(|&start| is_good(start))
            {
                return Some(start);
            }
        }
        if let Some(group) =
            self.hints.group(result[0].value).filter(|group| group.width > width && group.index + width <= group.width)
            && let Some(start) = self.find_for_group(result[0].value, group, reach)
            && self.fits(start + group.index as Reg, width)
        {
            self.hints.plan(group, start);
            return Some(start + group.index as Reg);
        }
        let comfortable = self.file.comfortable_end.max(self.bound);
        preferred
            .filter(|&start| self.fits(start, width))
            .or_else(|| self.find_unspoilt(result[0].value, width))
            .or_else(|| self.find(result[0].value, width, self.bound))
            .or_else(|| self.find(result[0].value, width, if width == 1 { self.file.end } else { comfortable }))
    }

    /// A mask that does not last gets `vcc`, for the short encodings. One that nothing reads may need no register.
    pub(super) fn mask_register(&self, mask: &[Word], op: Opcode, ending: &[Word]) -> Option<Reg> {
        if mask.iter().all(|word| word.has(Marks::KILL))
            && self.func.target.since(Generation::Gfx10)
            && op.results().len() > 1
        {
            return Some(reg::NULL);
        }
        let is_open = |register: Reg| {
            self.holders[usize::from(register)] == FREE || ending.iter().any(|word| word.reg == register)
        };
        let lasts = self.is_shared_by_blocks[mask[0].index()] || self.hints.flows_on(mask[0].value);
        ((reg::VCC..).take(mask.len()).all(is_open) && !lasts).then_some(reg::VCC)
    }

    /// The lowest free registers below `end`, by preference those that nothing is planned for.
    pub(super) fn find(&self, temp: u32, width: usize, end: Reg) -> Option<Reg> {
        let mut fallback = None;
        for start in self.file.first..(end + 1).saturating_sub(width as Reg) {
            if self.holders[usize::from(start)] == FREE && self.fits(start, width) {
                if !(start..start + width as Reg).any(|register| self.hints.is_planned(register, temp)) {
                    return Some(start);
                }
                fallback = fallback.or(Some(start));
            }
        }
        fallback
    }

    /// The lowest free SGPRs that can be written without a wait.
    fn find_unspoilt(&self, temp: u32, width: usize) -> Option<Reg> {
        let spoilt = self.spoilt_pairs.filter(|_| width <= 2)?;
        let end = if self.hints.is_read_by_valu(temp) { UNSPOILT.min(self.file.end) } else { self.file.end };
        let suits = |register: Reg| spoilt >> (register / 2) & 1 == 0 && !self.hints.is_planned(register, temp);
        (0..end).find(|&start| self.fits(start, width) && (start..start + width as Reg).all(suits))
    }

    /// The lowest registers below `end` that will be free for each member of a group by the time it is defined.
    fn find_for_group(&self, temp: u32, group: Group, end: Reg) -> Option<Reg> {
        let suits = |start: Reg, index: usize| match self.holders[usize::from(start) + index] {
            FREE => !self.hints.is_planned(start + index as Reg, temp),
            holder => index != group.index && self.hints.ends_before(holder, group, index),
        };
        let starts = self.file.first..(end + 1).saturating_sub(group.width as Reg);
        starts
            .into_iter()
            .find(|&start| (0..group.width).all(|index| suits(start, index)) && self.can_start(start, group.width))
            .or_else(|| self.find(temp, group.width, end))
    }

    /// The registers that `members`, or a result, can have for the fewest moves.
    pub(super) fn cheapest(&self, width: usize, members: &[Word]) -> Option<Reg> {
        let cost = |start: Reg| {
            let slot = |index: usize| match (self.holders[usize::from(start) + index], members.get(index)) {
                (holder, Some(member)) if holder == member.value => 0,
                (FREE, _) => 4,
                (holder, _) => {
                    8 + 4 * u32::from(self.hints.is_in_wide_operand(holder))
                        + u32::from(self.is_shared_by_blocks[holder as usize])
                }
            };
            let end = start + width as Reg;
            (0..width).map(slot).sum::<u32>()
                + if end > self.file.comfortable_end.max(self.bound) { 1000 } else { 0 }
                + u32::from(end.saturating_sub(self.bound))
        };
        let is_open = |&start: &Reg| {
            self.can_start(start, width) && !(start..start + width as Reg).any(|register| self.is_locked(register))
        };
        (self.file.first..self.file.end.min(self.bound + 2 * width as Reg))
            .filter(is_open)
            .min_by_key(|&start| cost(start))
    }
}
