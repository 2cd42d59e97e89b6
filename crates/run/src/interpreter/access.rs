//! An item's loads, stores and atomics, checked for their bounds, alignment and races.

use ir::{Access, AddressSpace, Diagnostic, Op, Result, Span, bit_mask, eval};

use super::Run;
use super::code::{Cell, Leaf, Step};
use super::item::Item;
use crate::Races;

/// What is being done to memory, and where in the program.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub(super) access: Access,
    pub(super) size: u64,
    pub(super) is_write: bool,
    pub(super) span: Span,
}

impl Run<'_> {
    pub(super) fn access(&mut self, item: &mut Item, step: &Step, leaves: &[Leaf], size: u64) -> Result {
        let (Op::Load(access) | Op::Store(access) | Op::AtomicRmw(_, access) | Op::CmpXchg(access)) = step.op else {
            return Ok(());
        };
        let is_store = matches!(step.op, Op::Store(_));
        let touch = Touch { access, size, is_write: !matches!(step.op, Op::Load(_)), span: self.span_of(item, step) };
        let (object, offset) = self.locate(item, step, item.arg(step, is_store.into(), 0), touch)?;
        let is_unchanged = |(lane, &leaf)| self.memory.read(object, offset, leaf).bits == item.arg(step, 0, lane).bits;
        let repeats = is_store && leaves.iter().enumerate().all(is_unchanged);
        self.check_race(item, (object, offset), touch, repeats);
        if !is_store {
            item.set_each(step, |_, lane| self.memory.read(object, offset, leaves[lane]));
        }
        let new = |item: &Item, lane: usize| match (step.op, item.cells(&step.result).first()) {
            (Op::AtomicRmw(ir::AtomicOp::Xchg, _), _) => item.arg(step, 1, 0),
            (Op::AtomicRmw(op, _), Some(old)) => {
                Cell { bits: eval::atomic(op, step.to, old.bits, item.arg(step, 1, 0).bits), ..*old }
            }
            (Op::CmpXchg(_), Some(&old)) => {
                if old.bits == item.arg(step, 1, 0).bits {
                    item.arg(step, 2, 0)
                } else {
                    old
                }
            }
            _ => item.arg(step, 0, lane),
        };
        let is_result = self.memory.object(object).space == AddressSpace::Global;
        for (lane, &leaf) in leaves.iter().enumerate().filter(|_| touch.is_write) {
            let cell = new(item, lane);
            self.memory.write(object, offset, leaf, cell);
            // Three lanes are often stored as four.
            let is_padding = leaves.len() == 4 && lane == 3;
            self.require_defined(
                item,
                step,
                if is_result && !is_padding { cell.undefined & bit_mask(leaf.bits) } else { 0 },
                "is written to the results",
            );
        }
        Ok(())
    }

    pub(super) fn locate(&mut self, item: &Item, step: &Step, pointer: Cell, touch: Touch) -> Result<(u32, usize)> {
        self.require_defined(item, step, pointer.undefined, "is used as an address");
        let place = self.memory.locate(pointer, touch.size, if touch.is_write { "writes" } else { "reads" }).map_err(
            |message| {
                self.outcome.overran =
                    pointer.object != 0 && self.memory.object(pointer.object).space != AddressSpace::Private;
                Diagnostic::error(touch.span, message)
            },
        )?;
        let align = touch.access.align.bytes();
        if pointer.bits & (align.min(256) - 1) != 0 {
            let message = |run: &Self| {
                format!(
                    "misaligned: offset {} of {} is not a multiple of {align}",
                    place.1,
                    run.memory.object(place.0).name
                )
            };
            self.warn("misaligned", touch.span, item.index, |run| Diagnostic::warning(touch.span, message(run)));
        }
        Ok(place)
    }

    pub(super) fn check_race(&mut self, item: &Item, (object, offset): (u32, usize), touch: Touch, repeats: bool) {
        let space = self.memory.object(object).space;
        if matches!(space, AddressSpace::Private | AddressSpace::Constant) {
            return;
        }
        if touch.access.atomic.is_some() {
            self.memory.clock.acquire();
        }
        if self.memory.forget_accesses_if_full() && self.warned.insert((Span::NONE, "forgot")) {
            self.warn_of_forgetting(item, touch.span);
        }
        let scope = touch.access.atomic.map(|(_, scope)| scope);
        let event = self.memory.clock.event(item.index, touch.is_write, scope, touch.span);
        if let Some(earlier) = self.memory.note_access(object, offset..offset + touch.size as usize, event, repeats) {
            self.outcome.races = Races::Found;
            self.warn("race", touch.span, item.index, |run| {
                let verb = |is_write| if is_write { "writes" } else { "reads" };
                let group_id = |group: u32| crate::launch::coordinates(group.into(), run.launch.group_counts());
                let other = run.memory.clock.identify(&earlier).map_or("another work-item".into(), |(group, item)| {
                    run.launch.describe_item(group_id(group), item)
                });
                let message = format!(
                    "data race: this {} offset {offset} of {}",
                    verb(touch.is_write),
                    run.memory.object(object).name
                );
                let cause = match earlier.scope.and(event.scope) {
                    Some(_) => "and the scope of the atomics does not cover both",
                    None => "with no barrier in between",
                };
                Diagnostic::warning(touch.span, message)
                    .with_note(earlier.span, format!("{other} {} it here, {cause}", verb(earlier.is_write)))
            });
        }
        if let Some((_, scope)) = touch.access.atomic.filter(|(ordering, _)| touch.is_write && ordering.releases()) {
            self.memory.clock.release(scope);
        }
    }

    fn warn_of_forgetting(&mut self, item: &Item, span: Span) {
        self.outcome.races = self.outcome.races.max(Races::PartlyChecked);
        let message =
            "not all data races were checked: the race detector is full, and forgets the earlier accesses here";
        let advice = "it remembers 8 million words, or bytes where accesses are narrower; try a smaller launch";
        let warning = self.in_item(Diagnostic::warning(span, message), item.index).with_note(Span::NONE, advice);
        self.outcome.diagnostics.push(warning);
    }
}
