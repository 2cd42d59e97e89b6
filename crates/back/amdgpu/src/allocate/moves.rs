//! Turns a parallel copy into moves that run one after another.

use crate::mir::{Bank, Inst, Opcode, Reg, Word};

#[derive(Clone, Copy)]
pub(super) struct Move {
    pub temp: u32,
    pub from: Reg,
    pub to: Reg,
}

/// A cycle is broken through `spare`, which nothing needs afterwards, or else by swaps.
pub(super) fn sequence(mut moves: Vec<Move>, bank: Bank, spare: Option<Reg>, before: &Inst, out: &mut Vec<Inst>) {
    let word = |temp: u32, register: Reg| [Word::temp(bank, temp).at(register)];
    let new = |op: Opcode| {
        let mut inst = Inst::new(op, before.span);
        inst.pressure = before.pressure;
        inst
    };
    let copy = |step: Move| new(Opcode::Move).def(&word(step.temp, step.to)).arg(&word(step.temp, step.from));
    moves.retain(|step| step.from != step.to);
    while let Some(&first) = moves.first() {
        if let Some(index) = moves.iter().position(|step| moves.iter().all(|other| other.from != step.to)) {
            out.push(copy(moves.remove(index)));
        } else if let Some(spare) = spare {
            out.push(copy(Move { to: spare, ..first }));
            moves[0].from = spare;
        } else {
            assert_eq!(bank, Bank::Vector, "spilling left a spare SGPR");
            let other = moves.iter_mut().find(|other| other.from == first.to).expect("what is left are cycles");
            other.from = first.from;
            let (mine, theirs) = (word(first.temp, first.to), word(other.temp, first.from));
            out.push(
                new(Opcode::Swap)
                    .def(&mine)
                    .def(&theirs)
                    .arg(&word(first.temp, first.from))
                    .arg(&word(other.temp, first.to)),
            );
            moves.remove(0);
            moves.retain(|step| step.from != step.to);
        }
    }
}
