//! Spill slots, which values share if they live in different blocks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::RangeInclusive;

use crate::mir::BlockId;

pub(crate) struct Slots {
    /// The words in each slot.
    width: u32,
    /// One more than the highest word that has been given out.
    pub end: u32,
    /// Each slot, with the last block in which it is busy.
    given: BinaryHeap<Reverse<(BlockId, u32)>>,
}

impl Slots {
    pub(crate) fn new(first: u32, width: u32) -> Slots {
        Slots { width, end: first, given: BinaryHeap::new() }
    }

    /// The first word of a slot that is free in these blocks. Lives must be asked for in the order of their starts.
    pub(crate) fn take(&mut self, life: RangeInclusive<BlockId>) -> u32 {
        let is_reusable = self.given.peek().is_some_and(|Reverse((last, _))| last < life.start());
        let slot = is_reusable.then(|| self.given.pop()).flatten().map_or(self.end, |Reverse((_, slot))| slot);
        self.end = self.end.max(slot + self.width);
        self.given.push(Reverse((*life.end(), slot)));
        slot
    }
}
