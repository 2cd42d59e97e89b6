//! Pairs vector instructions into the `v_dual_` form that RDNA 3 and later issue together, in wave32.
//!
//! The two must be independent, write an even and an odd register, and read each operand from
//! different banks, of which a register's number modulo 4 is one.

use super::registers;
use crate::Generation;
use crate::mir::Opcode::*;
use crate::mir::{Encoded, Format, Function, Inst, Options, Traits, Word, encode, reg};

/// How many instructions ahead a partner is looked for.
const WINDOW: usize = 8;

pub(crate) fn pair_for_dual_issue(func: &mut Function) {
    let generation = func.target.generation;
    if generation < Generation::Gfx11 || func.target.wave_size != 32 {
        return;
    }
    for block in &mut func.blocks {
        let (insts, mut at) = (&mut block.insts[..], 0);
        while at < insts.len() {
            let Some(partner) = find_partner(&insts[at..], generation) else {
                at += 1;
                continue;
            };
            // The partner moves up if it can, and else the first moves down.
            let (first, distance) = (at, partner.distance);
            if partner.moves_up {
                insts[at + 1..=at + distance].rotate_right(1);
            } else {
                insts[at..at + distance].rotate_left(1);
                at += distance - 1;
            }
            if !banks_differ(&insts[at], &insts[at + 1], false) {
                let exchanged = at + usize::from(can_exchange(&insts[at + 1]));
                insts[exchanged].args_mut().swap(0, 1);
            }
            if !can_lead(&insts[at]) {
                insts.swap(at, at + 1);
            }
            insts[at].options |= Options::DUAL;
            insts[at + 1].options |= Options::PAIRED;
            at = first;
        }
    }
}

struct Partner {
    distance: usize,
    moves_up: bool,
}

fn can_lead(inst: &Inst) -> bool {
    matches!(inst.op, VFmacF32 | VMulF32 | VAddF32 | VSubF32 | VSubrevF32 | VMovB32 | VCndmask | VMaxF32 | VMinF32)
}

fn is_candidate(inst: &Inst, generation: Generation) -> bool {
    (can_lead(inst) || matches!(inst.op, VAddU32 | VLshlB32 | VAndB32))
        && inst.is_short(generation)
        && inst.options.is_empty()
}

fn overlap(left: &[Word], right: &[Word]) -> bool {
    registers(left).any(|register| right.iter().any(|word| word.reg == register))
}

fn are_independent(one: &Inst, other: &Inst) -> bool {
    !overlap(one.defs(), &other.words) && !overlap(other.defs(), one.args())
}

fn find_partner(insts: &[Inst], generation: Generation) -> Option<Partner> {
    let first = &insts[0];
    if !is_candidate(first, generation) {
        return None;
    }
    // Waits have been placed, so nothing moves up past one, and nothing moves down past a memory instruction.
    let is_alu = |inst: &Inst| {
        (inst.op.is_valu() || inst.op.format() == Format::Salu) && !inst.writes_exec() && inst.op != SSwapPc
    };
    let reach = insts.iter().take(WINDOW).take_while(|inst| is_alu(inst) || inst.op == SWait).count();
    (1..reach)
        .filter(|&distance| is_candidate(&insts[distance], generation) && can_pair(first, &insts[distance], generation))
        .find_map(|distance| {
            let between = &insts[1..distance];
            let moves_up = between.iter().all(|inst| inst.op != SWait && are_independent(inst, &insts[distance]));
            (moves_up || between.iter().all(|inst| are_independent(inst, first)))
                .then_some(Partner { distance, moves_up })
        })
}

fn can_exchange(inst: &Inst) -> bool {
    inst.op.is(Traits::COMMUTES) && inst.args()[0].is_vgpr()
}

fn banks_differ(first: &Inst, second: &Inst, is_exchanged: bool) -> bool {
    let differ = |(index, one): (usize, &Word)| {
        second
            .args()
            .get(index ^ usize::from(is_exchanged))
            .is_none_or(|other| !one.is_vgpr() || !other.is_vgpr() || (one.reg ^ other.reg) & 3 != 0)
    };
    first.args().iter().take(2).enumerate().all(differ)
}

fn can_pair(first: &Inst, second: &Inst, generation: Generation) -> bool {
    let (mut scalars, mut literals) = (smallvec::SmallVec::<[u64; 4]>::new(), 0);
    for word in first.args().iter().chain(second.args()).filter(|word| !word.is_vgpr()) {
        let is_literal =
            word.as_constant().map(|bits| matches!(encode(bits.into(), b'b', generation), Encoded::Literal(_)));
        let key = if word.reg == reg::NONE { 1 << 32 | u64::from(word.value) } else { word.reg.into() };
        if is_literal != Some(false) && !scalars.contains(&key) {
            scalars.push(key);
            literals += u32::from(is_literal.is_some());
        }
    }
    (can_lead(first) || can_lead(second))
        && (first.defs()[0].reg ^ second.defs()[0].reg) & 1 != 0
        && (banks_differ(first, second, false)
            || can_exchange(second) && banks_differ(first, second, true)
            || can_exchange(first) && !can_exchange(second) && banks_differ(second, first, true))
        && scalars.len() <= 2
        && literals <= 1
        && !overlap(first.defs(), second.args())
        && (can_lead(first) || !overlap(second.defs(), first.args()))
}
