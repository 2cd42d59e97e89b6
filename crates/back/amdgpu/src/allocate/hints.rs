//! Which register would save a copy: that of a phi, a fixed operand, or a neighbour in a wide operand.

use crate::mir::{Bank, Function, Marks, Opcode, Reg, groups, reg};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Hint {
    /// The register that it has or is planned to have.
    home: Reg,
    is_defined: bool,
    /// The instructions, counted through the function, that define it and use it last.
    life: (u32, u32),
    /// Its value does not matter.
    is_undefined: bool,
    is_read_by_valu: bool,
    /// The phi or copy that takes it.
    flows_into: u32,
    /// That is a phi which it reaches round a loop.
    goes_round: bool,
    /// The first wide operand that it is part of: where that starts among the members, its width, and the index in it.
    group: (u32, u8, u8),
}

pub(super) struct Hints {
    hints: Vec<Hint>,
    members: Vec<u32>,
    /// For each register, the temporary that is planned for it.
    planned: [u32; reg::COUNT],
}

/// A wide operand that a temporary will be part of.
#[derive(Clone, Copy)]
pub(super) struct Group {
    first: usize,
    pub width: usize,
    pub index: usize,
}

impl Hints {
    pub(super) fn new(func: &Function, bank: Bank, is_shared_by_blocks: &[bool]) -> Hints {
        let none = Hint {
            home: reg::NONE,
            is_defined: false,
            life: (0, 0),
            is_undefined: false,
            is_read_by_valu: false,
            flows_into: NONE,
            goes_round: false,
            group: (0, 0, 0),
        };
        let (mut hints, mut members) = (func.table(none), Vec::new());
        for (now, inst) in (1..).zip(func.insts()) {
            for group in groups(inst.defs())
                .filter(|group| group.len() > 1 && group[0].is_in(bank) && hints[group[0].index()].goes_round)
                .collect::<Vec<_>>()
            {
                group.iter().zip(0..).for_each(|(word, index)| {
                    hints[word.index()].group = (members.len() as u32, group.len() as u8, index)
                });
                members.extend(group.iter().map(|word| word.value));
            }
            // A phi's register is wanted from when its first operand is made.
            let operands = inst.args().iter().filter(|arg| inst.op == Opcode::Phi && arg.is_in(bank));
            let start = operands.map(|arg| hints[arg.index()].life.0).filter(|&start| start > 0).fold(now, u32::min);
            for def in inst.defs().iter().filter(|def| def.is_in(bank)) {
                let hint = &mut hints[def.index()];
                (hint.life.0, hint.is_undefined) = (start, inst.op == Opcode::Undefined);
            }
            let is_copy = matches!(inst.op, Opcode::Phi | Opcode::Move);
            for group in groups(inst.args()).filter(|group| group[0].is_in(bank)) {
                let first = members.len() as u32;
                if group.len() > 1 {
                    members.extend(group.iter().map(|word| word.value));
                }
                for (index, word) in group.iter().enumerate().filter(|(_, word)| word.is_in(bank)) {
                    let hint = &mut hints[word.index()];
                    hint.life.1 = hint.life.1.max(if is_shared_by_blocks[word.index()] || inst.is_phi() {
                        u32::MAX
                    } else {
                        now
                    });
                    hint.is_read_by_valu |= inst.op.is_valu();
                    if word.has(Marks::FIXED) {
                        hint.home = word.reg;
                    } else if is_copy
                        && !hint.goes_round
                        && (hint.flows_into == NONE || inst.is_phi() && hint.life.0 == 0)
                    {
                        (hint.flows_into, hint.goes_round) = (inst.defs()[0].value, inst.is_phi() && hint.life.0 == 0);
                    } else if group.len() > hint.group.1.max(1).into() {
                        hint.group = (first, group.len() as u8, index as u8);
                    }
                }
            }
        }
        // A loop's phi takes after the wide operand that its next value is part of.
        for temp in 0..hints.len() {
            let Hint { goes_round, flows_into, group: (first, width, _), .. } = hints[temp];
            if goes_round && width > 0 && hints[flows_into as usize].group.1 == 0 {
                let start = members.len() as u32;
                for index in 0..width {
                    let member = members[first as usize + usize::from(index)];
                    let next = hints[member as usize];
                    members.push(if next.goes_round { next.flows_into } else { member });
                    if next.goes_round && hints[next.flows_into as usize].group.1 == 0 {
                        hints[next.flows_into as usize].group = (start, width, index);
                    }
                }
            }
        }
        Hints { hints, members, planned: [NONE; reg::COUNT] }
    }

    /// The temporary, then the phis and copies that it goes through.
    fn chain(&self, temp: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(temp), |&temp| {
            Some(self.hints[temp as usize].flows_into).filter(|&next| next != NONE)
        })
        .take(5)
    }

    /// The registers that would suit a temporary, the best first.
    pub(super) fn wishes(&self, temp: u32) -> impl Iterator<Item = Reg> {
        let homes = self.chain(temp).map(|temp| self.hints[temp as usize].home);
        let beside = self.group(temp).into_iter().flat_map(move |group| {
            let homes =
                self.members[group.first..][..group.width].iter().map(|&member| self.hints[member as usize].home);
            homes
                .enumerate()
                .filter(|&(_, home)| home != reg::NONE)
                .map(move |(index, home)| (home + group.index as Reg).wrapping_sub(index as Reg))
        });
        homes.filter(|&home| home != reg::NONE).chain(beside.take(1))
    }

    pub(super) fn group(&self, temp: u32) -> Option<Group> {
        let (first, width, index) =
            self.chain(temp).map(|temp| self.hints[temp as usize].group).find(|group| group.1 > 0)?;
        Some(Group { first: first as usize, width: width.into(), index: index.into() })
    }

    /// Plans the members of a group that do not exist yet for the registers from `start` on.
    pub(super) fn plan(&mut self, group: Group, start: Reg) {
        for (&member, register) in self.members[group.first..][..group.width].iter().zip(start..) {
            if !self.hints[member as usize].is_defined {
                self.hints[member as usize].home = register;
                self.planned[usize::from(register)] = member;
            }
        }
    }

    /// Whether a temporary that does not exist yet would like this register before `temp` ends.
    pub(super) fn is_planned(&self, register: Reg, temp: u32) -> bool {
        let planned = self.hints.get(self.planned[usize::from(register)] as usize);
        planned.is_some_and(|hint| {
            !hint.is_defined && hint.home == register && hint.life.0 < self.hints[temp as usize].life.1
        })
    }

    /// Whether a temporary ends in time for a member of a group to take its register.
    pub(super) fn ends_before(&self, temp: u32, group: Group, index: usize) -> bool {
        let member = self.hints[self.members[group.first + index] as usize];
        !member.is_defined && self.hints[temp as usize].life.1 <= member.life.0
    }

    pub(super) fn is_undefined(&self, temp: u32) -> bool {
        self.hints[temp as usize].is_undefined
    }

    pub(super) fn is_read_by_valu(&self, temp: u32) -> bool {
        self.hints[temp as usize].is_read_by_valu
    }

    pub(super) fn is_in_wide_operand(&self, temp: u32) -> bool {
        self.group(temp).is_some()
    }

    pub(super) fn flows_on(&self, temp: u32) -> bool {
        self.hints[temp as usize].flows_into != NONE
    }

    pub(super) fn note_defined(&mut self, temp: u32, register: Reg) {
        let hint = &mut self.hints[temp as usize];
        (hint.home, hint.is_defined) = (register, true);
        let next = hint.flows_into as usize;
        if let Some(next) = self.hints.get_mut(next).filter(|next| next.home == reg::NONE) {
            next.home = register;
        }
    }
}
