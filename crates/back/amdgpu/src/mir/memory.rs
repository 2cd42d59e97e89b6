//! Memory instructions, whose mnemonics are put together from a segment, an action and a size.
//!
//! All have the same operands: a vector address, a scalar base or descriptor, a scalar offset, then any data.

use bitflags::bitflags;
use ir::AtomicOp;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Segment {
    Scalar,
    ScalarBuffer,
    Global,
    Flat,
    Scratch,
    Buffer,
    Lds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Load,
    LoadSigned,
    Store,
    LoadFormat,
    StoreFormat,
    /// Two LDS accesses. The offset has a byte for each, in units of their size.
    LoadTwo,
    StoreTwo,
    Atomic(AtomicOp),
    CompareSwap,
}

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Mode: u16 {
        /// A buffer's vector address holds an index.
        const INDEXED = 1 << 0;
        /// A buffer's vector address holds an offset.
        const OFFSET = 1 << 1;
        const ADDRESS_64 = 1 << 2;
        /// The offsets of two LDS accesses count in steps of 64.
        const STRIDE_64 = 1 << 3;
        /// Volatile or atomic: it keeps its place.
        const ORDERED = 1 << 4;
        /// Nothing writes what it reads.
        const INVARIANT = 1 << 5;
        /// It reaches the work-item's own memory.
        const PRIVATE = 1 << 6;
        const STREAMING = 1 << 7;
        const SPILL = 1 << 8;
        /// A flat access that may lead to any kind of memory.
        const GENERIC = 1 << 9;
        const VOLATILE = 1 << 10;
        /// The source says that the data will not be used again soon.
        const NONTEMPORAL = 1 << 11;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Memory {
    pub segment: Segment,
    pub action: Action,
    /// Of one access, or of the value that an atomic changes.
    pub bytes: u8,
    pub mode: Mode,
    /// Who must see the same memory. It decides which caches are bypassed.
    pub scope: ir::Scope,
    pub offset: i32,
}

impl Memory {
    pub(crate) fn new(segment: Segment, action: Action, bytes: u32) -> Memory {
        Memory { segment, action, bytes: bytes as u8, mode: Mode::empty(), scope: ir::Scope::Item, offset: 0 }
    }

    pub(crate) fn is_scalar(self) -> bool {
        matches!(self.segment, Segment::Scalar | Segment::ScalarBuffer)
    }

    pub(crate) fn is_load(self) -> bool {
        matches!(self.action, Action::Load | Action::LoadSigned | Action::LoadFormat | Action::LoadTwo)
    }

    pub(crate) fn is_atomic(self) -> bool {
        matches!(self.action, Action::Atomic(_) | Action::CompareSwap)
    }

    /// Whether the two may touch the same bytes, judging by the kind of memory alone.
    pub(crate) fn shares_space_with(self, other: Memory) -> bool {
        let space = |memory: Memory| (memory.segment == Segment::Lds, memory.mode.contains(Mode::PRIVATE));
        !(self.mode | other.mode).contains(Mode::INVARIANT)
            && ((self.mode | other.mode).contains(Mode::GENERIC) || space(self) == space(other))
    }
}
