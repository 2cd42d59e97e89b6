//! Finds data races, by remembering the last write and the reads of every word.
//!
//! Barriers order accesses within a group. A fence or an atomic that releases publishes all that came before it, to
//! its group or to the device, and any later atomic there acquires that. This can miss a race, but never reports a
//! correct lock.

use std::ops::Range;

use ir::{Scope, Span};

/// Stands for several readers.
const MANY: u32 = u32::MAX;
const PAGE_BYTES: usize = 512;

#[derive(Clone, Copy, Default)]
pub(super) struct Event {
    /// 0 for none.
    time: u32,
    /// Counted through all groups.
    pub(super) item: u32,
    /// Only an atomic has one.
    pub(super) scope: Option<Scope>,
    pub(super) is_write: bool,
    pub(super) span: Span,
}

/// When memory was last released to each scope.
#[derive(Clone, Copy, Default)]
struct Releases {
    group: u32,
    device: u32,
}

#[derive(Default)]
pub(super) struct Clock {
    now: u32,
    first_item: u32,
    group_items: u32,
    group_start: u32,
    /// The last barriers that fenced local and global memory.
    barriers: [u32; 2],
    /// For each item, those of its sub-group, and that sub-group's items.
    sub_group_barriers: Vec<([u32; 2], Range<u32>)>,
    released: Releases,
    acquired: Releases,
}

impl Clock {
    fn tick(&mut self) -> u32 {
        self.now = self.now.saturating_add(1);
        self.now
    }

    pub(super) fn start_group(&mut self, items: u32) {
        (self.first_item, self.group_items) = (self.first_item.wrapping_add(self.group_items), items);
        (self.group_start, self.acquired) = (self.tick(), Releases::default());
        self.sub_group_barriers = vec![([0; 2], 0..0); items as usize];
    }

    /// `fences` has 1 for local memory and 2 for global.
    pub(super) fn barrier(&mut self, fences: u64) {
        let now = self.tick();
        mark(&mut self.barriers, fences, now);
    }

    pub(super) fn sub_group_barrier(&mut self, items: Range<u32>, fences: u64) {
        let now = self.tick();
        let counted = self.first_item + items.start..self.first_item + items.end;
        for (barriers, members) in &mut self.sub_group_barriers[items.start as usize..items.end as usize] {
            mark(barriers, fences, now);
            *members = counted.clone();
        }
    }

    pub(super) fn release(&mut self, scope: Scope) {
        self.released.group = self.tick();
        if scope >= Scope::Device {
            self.released.device = self.now;
        }
    }

    pub(super) fn acquire(&mut self) {
        self.acquired = self.released;
    }

    pub(super) fn event(&self, item: u32, is_write: bool, scope: Option<Scope>, span: Span) -> Event {
        Event { time: self.now, item: self.first_item.wrapping_add(item), scope, is_write, span }
    }

    /// The group, counted in launch order, and the item in it; `None` for several readers.
    pub(super) fn identify(&self, event: &Event) -> Option<(u32, u32)> {
        (event.item != MANY).then(|| (event.item / self.group_items, event.item % self.group_items))
    }

    /// Whether an earlier event is sure to come before this one.
    fn orders(&self, earlier: &Event, later: &Event, is_global: bool) -> bool {
        if earlier.time == 0 || earlier.item == later.item || earlier.time < self.acquired.device {
            return true;
        }
        let space = usize::from(is_global);
        let (sub_group_barriers, members) = &self.sub_group_barriers[later.item.wrapping_sub(self.first_item) as usize];
        let is_after_sub_group_barrier =
            earlier.time < sub_group_barriers[space] && (earlier.item == MANY || members.contains(&earlier.item));
        earlier.time >= self.group_start
            && (earlier.time < self.barriers[space].max(self.acquired.group) || is_after_sub_group_barrier)
    }

    /// Whether both are atomic, each with the other in its scope.
    fn are_atomic(&self, earlier: &Event, later: &Event) -> bool {
        earlier.scope.min(later.scope).is_some_and(|scope| scope >= Scope::Device || earlier.time >= self.group_start)
    }
}

/// Notes a barrier for each space that it fences.
fn mark(barriers: &mut [u32; 2], fences: u64, now: u32) {
    (0..2).filter(|space| fences >> space & 1 == 1).for_each(|space| barriers[space] = now);
}

/// The accesses to one object. A page costs nothing until it is touched.
#[derive(Default)]
pub(super) struct Shadow {
    pages: Vec<Page>,
    /// How many pairs of events the pages hold.
    pub(super) size: usize,
}

/// The last write and read of each word, or once a smaller access has come, of each byte.
#[derive(Default)]
struct Page {
    events: Vec<[Event; 2]>,
    is_by_byte: bool,
}

impl Shadow {
    /// Records an access, and gives an earlier one that it races with.
    /// `repeats` is for a write of the value that is there already, which is no race with the write before.
    pub(super) fn access(
        &mut self,
        bytes: Range<usize>,
        event: Event,
        (is_global, repeats): (bool, bool),
        clock: &Clock,
    ) -> Option<Event> {
        let (mut race, end) = (None, bytes.end.div_ceil(PAGE_BYTES));
        if self.pages.len() < end {
            self.pages.resize_with(end, Page::default);
        }
        for index in bytes.start / PAGE_BYTES..end {
            let (page, start) = (&mut self.pages[index], index * PAGE_BYTES);
            let within = bytes.start.saturating_sub(start)..(bytes.end - start).min(PAGE_BYTES);
            self.size -= page.events.len();
            race = race.or(page.access(within, event, (is_global, repeats), clock));
            self.size += page.events.len();
        }
        race
    }
}

impl Page {
    fn access(
        &mut self,
        bytes: Range<usize>,
        event: Event,
        (is_global, repeats): (bool, bool),
        clock: &Clock,
    ) -> Option<Event> {
        if self.events.is_empty() {
            self.events = vec![Default::default(); PAGE_BYTES / 4];
        }
        if !self.is_by_byte && !(bytes.start | bytes.end).is_multiple_of(4) {
            (self.events, self.is_by_byte) = (self.events.iter().flat_map(|&word| [word; 4]).collect(), true);
        }
        let shift = if self.is_by_byte { 0 } else { 2 };
        let mut race = None;
        for [write, read] in &mut self.events[bytes.start >> shift..bytes.end >> shift] {
            let is_unordered = |earlier: &Event| !clock.orders(earlier, &event, is_global);
            let conflicts = |earlier: &Event| is_unordered(earlier) && !clock.are_atomic(earlier, &event);
            race = race
                .or(Some(*write).filter(|write| !repeats && conflicts(write)))
                .or(Some(*read).filter(|read| event.is_write && conflicts(read)));
            if event.is_write {
                *write = event;
            } else if is_unordered(read) {
                *read = Event { item: MANY, scope: read.scope.min(event.scope), ..*read };
            } else {
                *read = event;
            }
        }
        race
    }
}
