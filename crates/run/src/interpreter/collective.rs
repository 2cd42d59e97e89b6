//! What items do together: barriers, and the operations of groups and sub-groups.
//!
//! A sub-group runs as hardware runs a wave. Of its waiting items, those that are earliest in the program go on
//! first, so that the paths of a branch or a loop have joined before what follows them.

use std::ops::Range;

use ir::{BinaryOp, Diagnostic, GroupMode, GroupOp, Intrinsic, Op, Result, Type, bit_mask, eval};

use super::Run;
use super::code::{Cell, Step};
use super::item::{Item, Pause};

fn position(item: &Item) -> impl Iterator<Item = usize> {
    item.frames.iter().map(|frame| frame.step)
}

impl Run<'_> {
    pub(super) fn sub_group_of(&self, item: u32) -> Range<u32> {
        let first = item - item % self.sub_group_size;
        first..(first + self.sub_group_size).min(self.launch.group_items())
    }

    /// Lets some of the waiting items go on, where all that they wait for have come.
    pub(super) fn resolve_collectives(&mut self, live: &mut [Item]) -> Result {
        let size = self.sub_group_size;
        for sub_group in live.chunk_by_mut(|left, right| left.index / size == right.index / size) {
            let is_waiting = |item: &&Item| matches!(item.pause, Pause::SubGroup | Pause::Latch(_));
            let earliest =
                sub_group.iter().filter(is_waiting).min_by(|left, right| position(left).cmp(position(right)));
            let Some(earliest) = earliest.filter(|_| sub_group.iter().all(|item| item.pause != Pause::Ready)) else {
                continue;
            };
            let earliest: Vec<usize> = position(earliest).collect();
            self.perform(
                &mut sub_group
                    .iter_mut()
                    .filter(|item| position(item).eq(earliest.iter().copied()))
                    .collect::<Vec<_>>(),
            );
        }
        if live.iter().any(|item| item.pause != Pause::Group) {
            return Ok(());
        }
        let is_with_first = |index: u32| {
            live.get(index as usize).is_some_and(|item| item.index == index && position(item).eq(position(&live[0])))
        };
        if let Some(absent) = (0..self.launch.group_items()).find(|&index| !is_with_first(index)) {
            let span = self.span_of(&live[0], self.current_step(&live[0]));
            let note = format!(
                "{} reaches it, but {} does not",
                self.launch.describe_item(self.group, live[0].index),
                self.launch.describe_item(self.group, absent)
            );
            if self.warned.insert((span, "barrier")) {
                let warning = Diagnostic::warning(span, "only some work-items of the group reach this barrier");
                self.outcome.diagnostics.push(warning.with_note(ir::Span::NONE, note));
            }
        }
        // As on most hardware, the items that are left go on together.
        live.chunk_by_mut(|left, right| position(left).eq(position(right)))
            .for_each(|items| self.perform(&mut items.iter_mut().collect::<Vec<_>>()));
        Ok(())
    }

    fn current_step(&self, item: &Item) -> &Step {
        &self.code[item.frame().func].steps[item.frame().step]
    }

    /// The items are all at one step, in order.
    fn perform(&mut self, items: &mut [&mut Item]) {
        let step = self.current_step(items[0]).clone();
        let members = if items[0].pause == Pause::Group {
            0..self.launch.group_items()
        } else {
            self.sub_group_of(items[0].index)
        };
        let constant = |slot: usize| items[0].arg(&step, slot, 0).bits;
        match step.op {
            Op::Intrinsic(Intrinsic::Barrier) if items[0].pause == Pause::Group => {
                self.memory.clock.barrier(constant(1))
            }
            Op::Intrinsic(Intrinsic::Barrier) => self.memory.clock.sub_group_barrier(members.clone(), constant(1)),
            _ => {}
        }
        for lane in 0..step.result.len() {
            let results = collective(items, &step, lane, members.start);
            items.iter_mut().zip(results).for_each(|(item, cell)| item.set(&step, lane, cell));
        }
        for item in items {
            item.go_to(if let Pause::Latch(next) = item.pause { next } else { item.frame().step + 1 });
            item.pause = Pause::Ready;
        }
    }
}

/// One lane of each item's result. `first` is the index of the first item of the group or sub-group.
fn collective(items: &[&mut Item], step: &Step, lane: usize, first: u32) -> Vec<Cell> {
    match step.op {
        Op::Intrinsic(Intrinsic::ReadFirst) => vec![items[0].arg(step, 0, lane); items.len()],
        Op::Intrinsic(Intrinsic::Ballot) => {
            let votes = items.iter().fold(0u128, |votes, item| {
                votes | u128::from(item.arg(step, 0, 0).bits) << ((item.index - first) % 128)
            });
            vec![
                Cell::defined(
                    votes.checked_shr(step.to.bits() * lane as u32).unwrap_or(0) as u64 & bit_mask(step.to.bits())
                );
                items.len()
            ]
        }
        Op::Intrinsic(Intrinsic::GroupRead) => {
            let find = |wanted: u64| items.binary_search_by_key(&wanted, |item| (item.index - first).into()).ok();
            items
                .iter()
                .map(|item| {
                    find(item.arg(step, 2, 0).bits).map_or(Cell::UNDEFINED, |found| items[found].arg(step, 1, lane))
                })
                .collect()
        }
        _ => {
            let (op, mode) = (
                GroupOp::ALL[items[0].arg(step, 1, 0).bits as usize],
                GroupMode::ALL[items[0].arg(step, 2, 0).bits as usize],
            );
            let mut running = vec![Cell::defined(identity(op, step.to))];
            for (index, value) in items.iter().map(|item| item.arg(step, 3, lane)).enumerate() {
                let bits = if index == 0 { value.bits } else { combine(op, step.to, running[index].bits, value.bits) };
                running.push(Cell { bits, undefined: running[index].undefined | value.undefined, object: 0 });
            }
            match mode {
                GroupMode::Reduce => vec![running[items.len()]; items.len()],
                GroupMode::InclusiveScan => running.split_off(1),
                GroupMode::ExclusiveScan => running,
            }
        }
    }
}

fn combine(op: GroupOp, ty: Type, left: u64, right: u64) -> u64 {
    let (int, float) = match op {
        GroupOp::Add => (Op::Binary(BinaryOp::Add), Op::Binary(BinaryOp::FAdd)),
        GroupOp::Mul => (Op::Binary(BinaryOp::Mul), Op::Binary(BinaryOp::FMul)),
        GroupOp::Min => (Op::Intrinsic(Intrinsic::SMin), Op::Intrinsic(Intrinsic::FMin)),
        GroupOp::Max => (Op::Intrinsic(Intrinsic::SMax), Op::Intrinsic(Intrinsic::FMax)),
        GroupOp::UMin => return left.min(right),
        GroupOp::UMax => return left.max(right),
        GroupOp::And => return left & right,
        GroupOp::Or => return left | right,
        GroupOp::Xor => return left ^ right,
    };
    eval::scalar(if ty.is_float() { float } else { int }, ty, ty, &[left, right]).unwrap_or(0)
}

fn identity(op: GroupOp, ty: Type) -> u64 {
    let all = bit_mask(ty.bits());
    let (int, float) = match op {
        GroupOp::Mul => (1, 1.0),
        GroupOp::Min => (all >> 1, f64::INFINITY),
        GroupOp::Max => (all ^ all >> 1, f64::NEG_INFINITY),
        GroupOp::UMin | GroupOp::And => (all, 0.0),
        GroupOp::Add | GroupOp::UMax | GroupOp::Or | GroupOp::Xor => (0, 0.0),
    };
    if ty.is_float() { ty.encode_float(float) } else { int }
}
