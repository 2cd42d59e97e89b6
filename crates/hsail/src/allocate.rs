//! Gives each value a register, and turns phis into moves.
//!
//! This is linear scan (Poletto and Sarkar, 1999) on SSA form. With loops laid out in one piece, a
//! value lives from its definition to its last use, or to the end of a loop that uses it from
//! outside, so no sets of live values are needed. The values that phis join form a web, which keeps
//! one register for as long as any of them is still to come, and so most moves vanish.
//!
//! The files are taken to be endless here. [`crate::spill`] enforces their real size.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cranelift_entity::SecondaryMap;
use ir::Block;

use crate::machine::{Class, Code, Exit, Inst, MachineBlock, Operand, Register, Variables};

pub(crate) fn allocate_registers(code: &mut Code, _: &mut Variables) {
    let intervals = Intervals::new(code);
    let assigned = assign(code, &intervals);
    let rename = |register: &mut Register| register.number = assigned[register.number as usize];
    let mut needs_spare = [false; 3];
    for &block in &code.layout {
        let block = &mut code.blocks[block];
        let in_insts = block.insts.iter_mut().flat_map(|inst| &mut inst.operands);
        in_insts.filter_map(Operand::register_mut).for_each(rename);
        for (to, from) in &mut block.copies {
            rename(to);
            from.register_mut().into_iter().for_each(rename);
        }
        if let Exit::Branch { condition, .. } = &mut block.exit {
            rename(condition);
        }
        block.phis.clear();
        order_copies(block, code.register_counts, &mut needs_spare);
    }
    for class in Class::ALL {
        code.register_counts[class as usize] += u32::from(needs_spare[class as usize]);
    }
}

/// Tables by virtual number. Positions count instructions, with one more at each end of a block.
struct Intervals {
    /// Each register with the position of its definition, in order.
    definitions: Vec<(Register, u32)>,
    ends: Vec<u32>,
    /// The first member of each register's web.
    webs: Vec<u32>,
}

impl Intervals {
    fn new(code: &Code) -> Intervals {
        let count = code.virtual_count as usize;
        let mut block_ends: SecondaryMap<Block, u32> = SecondaryMap::new();
        let mut position = 0;
        for &block in &code.layout {
            position += code.blocks[block].insts.len() as u32 + 2;
            block_ends[block] = position;
        }
        let mut homes = vec![code.layout[0]; count];
        let mut this = Intervals { definitions: Vec::new(), ends: vec![0; count], webs: (0..count as u32).collect() };
        for &block in &code.layout {
            let (data, loops) = (&code.blocks[block], &code.loops);
            let mut visit =
                |read: &mut dyn Iterator<Item = Register>, written: &mut dyn Iterator<Item = Register>, at| {
                    for number in read.map(|register| register.number as usize) {
                        let around = std::iter::successors(loops.innermost(block), |&id| loops[id].parent);
                        let outermost = around.take_while(|&id| !loops.contains(id, homes[number])).last();
                        let last_block = outermost.and_then(|id| loops.blocks(id).last());
                        this.ends[number] = this.ends[number].max(last_block.map_or(at, |&last| block_ends[last]));
                    }
                    for register in written {
                        this.definitions.push((register, at));
                        // A result that nothing reads still must not share with its neighbours.
                        (homes[register.number as usize], this.ends[register.number as usize]) = (block, at + 1);
                    }
                };
            let start = block_ends[block] - data.insts.len() as u32 - 2;
            visit(&mut std::iter::empty(), &mut data.phis.iter().copied(), start);
            for (at, inst) in (start + 1..).zip(&data.insts) {
                visit(&mut inst.read(), &mut inst.written(), at);
            }
            let condition = if let Exit::Branch { condition, .. } = data.exit { Some(condition) } else { None };
            let mut read = data.copies.iter().filter_map(|copy| copy.1.register()).chain(condition);
            visit(&mut read, &mut std::iter::empty(), block_ends[block] - 1);
        }
        for &(to, from) in code.layout.iter().flat_map(|&block| &code.blocks[block].copies) {
            if let Some(from) = from.register() {
                let (first, second) = (this.web_of(to.number), this.web_of(from.number));
                this.webs[first.max(second) as usize] = first.min(second);
            }
        }
        for number in 0..count {
            this.webs[number] = this.webs[this.webs[number] as usize];
        }
        this
    }

    fn web_of(&mut self, mut number: u32) -> u32 {
        while self.webs[number as usize] != number {
            self.webs[number as usize] = self.webs[self.webs[number as usize] as usize];
            number = self.webs[number as usize];
        }
        number
    }
}

#[derive(Default)]
struct File {
    /// The lowest comes first. It has the type of `releases`, so that the two share their code.
    free: BinaryHeap<Reverse<(u32, u32)>>,
    /// The position at which each taken register comes free, with entries that no longer hold.
    releases: BinaryHeap<Reverse<(u32, u32)>>,
    release_of: Vec<Option<u32>>,
}

impl File {
    /// The lowest register that is free at a position.
    fn take(&mut self, position: u32) -> u32 {
        while let Some(&Reverse((at, number))) = self.releases.peek().filter(|entry| entry.0.0 <= position) {
            self.releases.pop();
            if self.release_of[number as usize].take_if(|release| *release == at).is_some() {
                self.free.push(Reverse((number, 0)));
            }
        }
        self.free.pop().map(|Reverse((number, _))| number).unwrap_or_else(|| {
            self.release_of.push(None);
            self.release_of.len() as u32 - 1
        })
    }

    fn release_at(&mut self, number: u32, position: u32) {
        self.release_of[number as usize] = Some(position);
        self.releases.push(Reverse((position, number)));
    }
}

/// The physical number for each virtual one.
fn assign(code: &mut Code, intervals: &Intervals) -> Vec<u32> {
    let Intervals { definitions, ends, webs } = intervals;
    let mut web_ends = vec![0; ends.len()];
    for (&web, &end) in webs.iter().zip(ends) {
        web_ends[web as usize] = end.max(web_ends[web as usize]);
    }
    let mut files: [File; 3] = Default::default();
    let mut assigned = vec![0; ends.len()];
    // The member that holds each web's register.
    let mut holders: Vec<Option<usize>> = vec![None; ends.len()];
    for &(register, position) in definitions {
        let (own, file) = (register.number as usize, &mut files[register.class as usize]);
        let web = webs[own] as usize;
        assigned[own] = match holders[web].replace(own) {
            Some(holder) if ends[holder] <= position => assigned[holder],
            overlapping => {
                overlapping.into_iter().for_each(|holder| file.release_at(assigned[holder], ends[holder]));
                let number = file.take(position);
                file.release_at(number, web_ends[web]);
                number
            }
        };
    }
    code.register_counts = files.map(|file| file.release_of.len() as u32);
    assigned
}

/// Turns a block's simultaneous copies into moves, and breaks each cycle with the first register past `counts`.
fn order_copies(block: &mut MachineBlock, counts: [u32; 3], needs_spare: &mut [bool; 3]) {
    let mut copies = std::mem::take(&mut block.copies);
    copies.retain(|&(to, from)| from != Operand::Register(to));
    let key = |register: Register| register.number << 2 | register.class as u32;
    copies.sort_unstable_by_key(|&(to, _)| key(to));
    let writer_of = |from: Operand| copies.binary_search_by_key(&key(from.register()?), |&(to, _)| key(to)).ok();
    // For each copy, the copy that overwrites its source, and how many still read its destination.
    let mut blocked: Vec<Option<usize>> = copies.iter().map(|&(_, from)| writer_of(from)).collect();
    let mut readers = vec![0u32; copies.len()];
    blocked.iter().flatten().for_each(|&writer| readers[writer] += 1);
    let mut is_done = vec![false; copies.len()];
    let span = block.exit_span;
    for in_cycle in [false, true] {
        for first in 0..copies.len() {
            if in_cycle && !is_done[first] {
                let (to, from) = copies[first];
                let spare = Register { number: counts[to.class as usize], ..to };
                needs_spare[to.class as usize] = true;
                block.insts.push(Inst::copy(spare, from, span));
                copies[first].1 = Operand::Register(spare);
            }
            let mut next =
                if in_cycle && !is_done[first] { release(&mut blocked, &mut readers, first) } else { Some(first) };
            while let Some(index) = next.filter(|&index| readers[index] == 0 && !is_done[index]) {
                block.insts.push(Inst::copy(copies[index].0, copies[index].1, span));
                is_done[index] = true;
                next = release(&mut blocked, &mut readers, index);
            }
        }
    }
}

/// Notes that a copy has read its source, and returns the copy that was waiting to overwrite it.
fn release(blocked: &mut [Option<usize>], readers: &mut [u32], copy: usize) -> Option<usize> {
    blocked[copy].take().inspect(|&writer| readers[writer] -= 1)
}
