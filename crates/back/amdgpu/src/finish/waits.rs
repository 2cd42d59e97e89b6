//! Waits for memory instructions just before their results are needed, and no further than needed.
//!
//! The hardware counts unfinished instructions of each kind. Most finish in order, so to wait for one
//! is to wait until no more are left than came after it. Scalar loads, generic accesses and exports
//! do not, and while one of those is unfinished only a count of zero says anything.

use ir::Convention;

use super::{Tracker, registers, track};
use crate::mir::Opcode::*;
use crate::mir::{Counter, Detail, Function, Inst, Mode, Options, Reg, Wait};
use crate::target::Target;
use crate::{Features, Generation};

/// A register that an unfinished instruction will write, or for exports, still reads.
#[derive(Clone, Copy)]
struct Pending {
    register: Reg,
    counter: Counter,
    /// How many instructions of the counter came after it.
    later: u8,
}

#[derive(Clone)]
struct Scoreboard {
    target: Target,
    pending: Vec<Pending>,
    /// A bit for each counter that may not be zero, and for each whose instructions may finish out of order.
    busy: u8,
    unordered: u8,
    /// A scalar load of memory that may change is unfinished. It takes a way of its own, so a store could overtake it.
    has_exposed_load: bool,
}

pub(crate) fn insert_waits(func: &mut Function) {
    let mut start =
        Scoreboard { target: func.target, pending: Vec::new(), busy: 0, unordered: 0, has_exposed_load: false };
    if func.convention == Convention::Function {
        // The caller may have left anything unfinished.
        start.busy = start.counter(Counter::Store).bit();
        let mut wait = Wait::NONE;
        [Counter::Load, Counter::Lds, Counter::Scalar, Counter::Export, Counter::Sample]
            .into_iter()
            .for_each(|kind| wait.0[start.counter(kind) as usize] = 0);
        func.blocks[0].insts.insert(0, Inst::new(SWait, func.span).with(Detail::Wait(wait)));
    }
    track(func, start);
    func.blocks.iter_mut().for_each(|block| block.insts.retain(|inst| inst.op != Fence));
}

fn writes_shared_memory(inst: &Inst) -> bool {
    inst.is_vector_memory()
        && inst.memory().map_or(inst.has_effect(), |memory| !memory.is_load() && !memory.mode.contains(Mode::PRIVATE))
}

impl Scoreboard {
    /// The counter that this processor uses for a kind of instruction.
    fn counter(&self, kind: Counter) -> Counter {
        match kind {
            Counter::Store if !self.target.since(Generation::Gfx10) => Counter::Load,
            Counter::Sample if !self.target.since(Generation::Gfx12) => Counter::Load,
            Counter::Scalar if !self.target.since(Generation::Gfx12) => Counter::Lds,
            _ => kind,
        }
    }

    /// The highest count that can be waited for.
    fn most(&self, counter: Counter) -> u8 {
        let wide_since = if counter == Counter::Lds { Generation::Gfx10 } else { Generation::Gfx9 };
        if self.target.since(wide_since) { 62 } else { 14 }
    }

    fn issue(&mut self, kind: Counter, is_ordered: bool, affected: impl Iterator<Item = Reg>) {
        let counter = self.counter(kind);
        let most = self.most(counter);
        self.pending
            .iter_mut()
            .filter(|pending| pending.counter == counter)
            .for_each(|pending| pending.later = most.min(pending.later + 1));
        for register in affected {
            // Any other register was waited for before it was written again.
            if counter == Counter::Export {
                self.pending.retain(|pending| (pending.register, pending.counter) != (register, counter));
            }
            self.pending.push(Pending { register, counter, later: 0 });
        }
        self.busy |= counter.bit();
        self.unordered |= if is_ordered { 0 } else { counter.bit() };
    }

    fn needed(&self, inst: &Inst) -> Wait {
        let mut wait = Wait::NONE;
        for pending in &self.pending {
            let words = if pending.counter == Counter::Export { inst.defs() } else { &inst.words };
            if words.iter().any(|word| word.reg == pending.register) {
                let count = &mut wait.0[pending.counter as usize];
                *count = (*count).min(if self.unordered & pending.counter.bit() != 0 { 0 } else { pending.later });
            }
        }
        use Counter::{Export, Lds, Load, Scalar, Store};
        let mut drained = match (inst.op, inst.detail) {
            (_, Detail::Fence(kinds)) => kinds,
            // Older processors must not have memory instructions in flight at a barrier.
            (SBarrier, _) if !self.target.since(Generation::Gfx10) && !self.target.has(Features::CDNA2) => {
                Load.bit() | Lds.bit() | Export.bit()
            }
            (SSetPc | Return, _) => !Store.bit(),
            _ => 0,
        };
        if self.has_exposed_load && (drained & Store.bit() != 0 || writes_shared_memory(inst)) {
            drained |= Scalar.bit();
        }
        for counter in Counter::ALL.into_iter().filter(|kind| drained & kind.bit() != 0).map(|kind| self.counter(kind))
        {
            if self.busy & counter.bit() != 0 {
                wait.0[counter as usize] = 0;
            }
        }
        wait
    }
}

impl Tracker for Scoreboard {
    fn merge(&mut self, other: &Scoreboard) -> bool {
        let mut has_changed = other.busy & !self.busy != 0 || other.unordered & !self.unordered != 0;
        has_changed |= other.has_exposed_load && !self.has_exposed_load;
        self.has_exposed_load |= other.has_exposed_load;
        (self.busy, self.unordered) = (self.busy | other.busy, self.unordered | other.unordered);
        for theirs in &other.pending {
            match self
                .pending
                .iter_mut()
                .find(|ours| (ours.register, ours.counter) == (theirs.register, theirs.counter))
            {
                Some(ours) if ours.later <= theirs.later => continue,
                Some(ours) => ours.later = theirs.later,
                None => self.pending.push(*theirs),
            }
            has_changed = true;
        }
        has_changed
    }

    fn step(&mut self, inst: &Inst, cures: &mut Vec<Inst>) {
        let wait = if self.busy == 0 { Wait::NONE } else { self.needed(inst) };
        if wait != Wait::NONE {
            self.pending.retain(|pending| pending.later < wait.0[pending.counter as usize]);
            for counter in Counter::ALL.into_iter().filter(|&counter| wait.0[counter as usize] == 0) {
                (self.busy, self.unordered) = (self.busy & !counter.bit(), self.unordered & !counter.bit());
            }
            self.has_exposed_load &= self.busy & self.counter(Counter::Scalar).bit() != 0;
            cures.push(Inst::new(SWait, inst.span).with(Detail::Wait(wait)));
        }
        let results = registers(inst.defs());
        match inst.op {
            Memory | Image if inst.is_vector_memory() => {
                let is_generic = inst.memory().is_some_and(|memory| memory.mode.contains(Mode::GENERIC));
                let kind = match inst.defs() {
                    [] => Counter::Store,
                    _ if inst.options.contains(Options::SAMPLES) => Counter::Sample,
                    _ => Counter::Load,
                };
                self.issue(kind, !is_generic || self.target.since(Generation::Gfx10), results.clone());
                if is_generic {
                    self.issue(Counter::Lds, false, results);
                }
                // gfx6 reads a store's data late.
                if self.target.generation == Generation::Gfx6
                    && inst.memory().map_or(inst.has_effect(), |memory| !memory.is_load())
                {
                    self.issue(
                        Counter::Export,
                        false,
                        registers(crate::mir::groups(inst.args()).last().unwrap_or_default()),
                    );
                }
            }
            Memory | Permute if inst.is_lds() => self.issue(Counter::Lds, true, results),
            Memory | Clock => {
                self.has_exposed_load |= inst.memory().is_some_and(|memory| !memory.mode.contains(Mode::INVARIANT));
                self.issue(Counter::Scalar, false, results);
            }
            // These count too, but in no known order with other instructions, so only a fence waits for them.
            WriteBack => self.busy |= self.counter(Counter::Store).bit(),
            Invalidate if self.target.since(Generation::Gfx12) => self.busy |= Counter::Load.bit(),
            Export => self.issue(Counter::Export, false, registers(inst.args())),
            SSwapPc => {
                self.pending.clear();
                self.has_exposed_load = false;
                (self.busy, self.unordered) = (self.counter(Counter::Store).bit(), 0);
            }
            Assembly => {
                self.busy |= [Counter::Load, Counter::Store, Counter::Lds]
                    .into_iter()
                    .fold(0, |bits, kind| bits | self.counter(kind).bit())
            }
            _ => {}
        }
    }
}
