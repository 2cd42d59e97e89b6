//! Joins scalar loads of neighbouring words, and pairs of LDS accesses through one address.

use rustc_hash::FxHashMap;

use crate::Generation;
use crate::mir::{Action, Bank, Detail, Function, Input, Inst, Memory, Mode, Opcode, Segment, Word, Words, imm};

/// How many instructions ahead a partner is looked for.
const WINDOW: usize = 48;

pub(crate) fn merge_accesses(func: &mut Function) {
    let arguments = func.blocks[0]
        .insts
        .iter()
        .find(|inst| inst.detail == Detail::Input(Input::Arguments))
        .map(|inst| inst.defs()[0]);
    for at in 0..func.blocks.len() {
        let mut insts = std::mem::take(&mut func.blocks[at].insts);
        if insts.iter().filter(|inst| inst.op == Opcode::Memory).nth(1).is_some() {
            merge_scalar_loads(func, &mut insts, arguments);
            pair_lds_accesses(func, &mut insts);
            insts.retain(|inst| !inst.words.is_empty() || inst.op != Opcode::Undefined);
        }
        func.blocks[at].insts = insts;
    }
}

/// Leaves a mark that is swept out at the end.
fn take(inst: &mut Inst) -> Inst {
    std::mem::replace(inst, Inst::new(Opcode::Undefined, inst.span))
}

fn same_words(left: &[Word], right: &[Word]) -> bool {
    left.len() == right.len() && left.iter().zip(right).all(|(left, right)| left.is_same(*right))
}

fn merge_scalar_loads(func: &mut Function, insts: &mut [Inst], arguments: Option<Word>) {
    let scalar_load = |inst: &Inst| inst.memory().filter(|memory| memory.is_scalar());
    let mut is_done = vec![false; insts.len()];
    for first in 0..insts.len() {
        let Some(memory) = scalar_load(&insts[first]).filter(|_| !is_done[first]) else { continue };
        let is_arguments = arguments.is_some_and(|base| base.is_same(insts[first].group(1)[0]))
            && insts[first].group(2)[0].is_same(Word::OFF)
            && memory.mode.contains(Mode::INVARIANT);
        let may_cross = |index: &usize| memory.mode.contains(Mode::INVARIANT) || !insts[*index].has_effect();
        let is_partner = |index: &usize| {
            !is_done[*index]
                && scalar_load(&insts[*index]).is_some()
                && same_words(insts[first].args(), insts[*index].args())
        };
        let mut loads: Vec<(i32, usize)> = Vec::new();
        for index in (first..insts.len())
            .take(if is_arguments { 4 * WINDOW } else { WINDOW })
            .take_while(may_cross)
            .filter(is_partner)
        {
            let offset = scalar_load(&insts[index]).map_or(0, |memory| memory.offset);
            loads.insert(loads.partition_point(|load| load.0 <= offset), (offset, index));
        }
        loads.iter().for_each(|load| is_done[load.1] = true);
        let mut rest = &loads[..];
        while !rest.is_empty() {
            // Words between a kernel's arguments may be loaded too. Elsewhere they may not exist.
            let (count, width) = widest_run(rest, insts, func.limits.widest_scalar_load(), is_arguments);
            let (run, start) = (
                rest.split_off(..count).expect("a run is part of the loads"),
                loads[loads.len() - rest.len() - count].0,
            );
            if count > 1 {
                let mut words = func.temps(Bank::Scalar, width);
                let earliest = run.iter().map(|load| load.1).min().unwrap_or(first);
                let model = insts[earliest].clone();
                for &(offset, index) in run {
                    let load = take(&mut insts[index]);
                    words[(offset - start) as usize / 4..][..load.defs().len()].copy_from_slice(load.defs());
                }
                let mut merged = Inst::new(Opcode::Memory, model.span).def(&words);
                merged.words.extend_from_slice(model.args());
                insts[earliest] =
                    merged.with(Detail::Memory(Memory { offset: start, bytes: 4 * width as u8, ..memory }));
                if is_arguments {
                    func.usage.argument_bytes = func.usage.argument_bytes.max(start as u32 + 4 * width as u32);
                }
            }
        }
    }
}

/// How many of the first loads one instruction should replace, and its width in words.
fn widest_run(loads: &[(i32, usize)], insts: &[Inst], most: usize, allows_gaps: bool) -> (usize, usize) {
    let (mut best, mut end, mut used) = ((1, 1), 0, 0);
    for (count, &(offset, index)) in loads.iter().enumerate() {
        let (start, words) = ((offset - loads[0].0) as usize / 4, insts[index].defs().len());
        let width = (start + words).next_power_of_two();
        if start < end || width > most {
            break;
        }
        (end, used) = (start + words, used + words);
        if used == width || allows_gaps && 4 * used >= width {
            best = (count + 1, width);
        }
    }
    best
}

fn pairable(inst: &Inst) -> Option<Memory> {
    let is_plain =
        |memory: &Memory| matches!(memory.action, Action::Load | Action::Store) && !memory.mode.contains(Mode::ORDERED);
    inst.memory().filter(|memory| memory.segment == Segment::Lds && matches!(memory.bytes, 4 | 8) && is_plain(memory))
}

/// The offset field and mode with which one instruction reaches both offsets.
fn paired_offsets(offsets: [i32; 2], size: i32) -> Option<(i32, Mode)> {
    let fits = |&(unit, _): &(i32, Mode)| offsets.iter().all(|offset| offset % unit == 0 && offset / unit < 256);
    let (unit, mode) = [(size, Mode::empty()), (64 * size, Mode::STRIDE_64)].into_iter().find(fits)?;
    Some((offsets[0] / unit + offsets[1] / unit * 256, mode))
}

fn pair_lds_accesses(func: &mut Function, insts: &mut Vec<Inst>) {
    // Addresses that were moved up to bring far offsets within reach, each with the first access that needs it.
    let mut rebased: FxHashMap<(u64, i32), Word> = FxHashMap::default();
    let mut additions = Vec::new();
    for first in 0..insts.len() {
        let Some(memory) = pairable(&insts[first]) else { continue };
        let (address, size) = (insts[first].args()[0], i32::from(memory.bytes));
        let is_sibling = |inst: &Inst| {
            pairable(inst).filter(|other| {
                inst.args()[0].is_same(address) && (other.bytes, other.action) == (memory.bytes, memory.action)
            })
        };
        let is_apart = |inst: &Inst| is_sibling(inst).is_some_and(|other| (other.offset - memory.offset).abs() >= size);
        let may_cross = |inst: &Inst| match inst.memory() {
            Some(other) => {
                !other.mode.contains(Mode::ORDERED)
                    && (!memory.shares_space_with(other) || memory.is_load() && other.is_load() || is_apart(inst))
            }
            None => !inst.has_effect(),
        };
        let ahead = || {
            insts
                .iter()
                .enumerate()
                .skip(first + 1)
                .take(WINDOW)
                .take_while(|(_, inst)| may_cross(inst))
                .filter(|(_, inst)| is_apart(inst))
        };
        let base = memory.offset & !(256 * size - 1);
        // An addition pays once two pairs share it.
        let may_rebase = rebased.contains_key(&(address.plain().key(), base)) || ahead().nth(2).is_some();
        let bases = [0, base].into_iter().take(1 + usize::from(may_rebase && func.target.since(Generation::Gfx9)));
        let pairing = |(second, inst): (usize, &Inst), base: i32| {
            let other = inst.memory()?.offset.checked_sub(base).filter(|&other| other >= 0)?;
            Some((second, base, paired_offsets([memory.offset - base, other], size)?))
        };
        let Some((second, base, (offset, mode))) =
            bases.into_iter().find_map(|base| ahead().find_map(|found| pairing(found, base)))
        else {
            continue;
        };
        let address = if base == 0 {
            address
        } else {
            *rebased.entry((address.plain().key(), base)).or_insert_with(|| {
                let sum = func.temp(Bank::Vector);
                additions.push((
                    first,
                    Inst::new(Opcode::VAddU32, insts[first].span)
                        .def(&[sum])
                        .arg(&imm(base as u32))
                        .arg(&[address.plain()]),
                ));
                sum
            })
        };
        let (one, other) = (take(&mut insts[first]), take(&mut insts[second]));
        let results: Words = one.defs().iter().chain(other.defs()).copied().collect();
        let action = if memory.is_load() { Action::LoadTwo } else { Action::StoreTwo };
        let pair = Inst::new(Opcode::Memory, one.span).with(Detail::Memory(Memory {
            action,
            offset,
            mode: memory.mode | mode,
            ..memory
        }));
        let pair = pair
            .def(&results)
            .vector_arg(&[address])
            .arg(&[Word::OFF])
            .arg(&[Word::OFF])
            .vector_arg(one.group(3))
            .vector_arg(other.group(3));
        insts[if memory.is_load() { first } else { second }] = pair;
    }
    if !additions.is_empty() {
        let mut additions = additions.into_iter().peekable();
        let with_addition = |(index, inst)| {
            additions.next_if(|addition| addition.0 == index).map(|addition| addition.1).into_iter().chain([inst])
        };
        *insts = std::mem::take(insts).into_iter().enumerate().flat_map(with_addition).collect();
    }
}
