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
use ir::analysis::Loop;
use ir::{Block, Partition};

use crate::copies::{hoist_copies, order_copies};
use crate::machine::{Class, Code, Exit, Operand, Register, Variables};

pub(crate) fn allocate_registers(code: &mut Code, _: &mut Variables) {
    let intervals = Intervals::new(code);
    let assigned = assign(code, &intervals);
    rename(code, &assigned);

    // For each register, the intervals of the values that it holds, in order.
    let mut tenants = code.register_counts.map(|count| vec![Vec::new(); count as usize]);
    for &(Register { class, number }, start) in &intervals.definitions {
        tenants[class as usize][assigned[number as usize] as usize].push((start, intervals.ends[number as usize]));
    }
    hoist_copies(code, &|Register { class, number }, block| {
        let (tenants, exit) = (&tenants[class as usize][number as usize], intervals.block_ends[block] - 1);
        tenants[..tenants.partition_point(|&(start, _)| start <= exit)].last().is_none_or(|&(_, end)| end < exit)
    });

    let mut needs_spare = [false; 3];
    for &block in &code.layout {
        order_copies(&mut code.blocks[block], code.register_counts, &mut needs_spare);
    }
    for class in Class::ALL {
        code.register_counts[class as usize] += u32::from(needs_spare[class as usize]);
    }
}

fn rename(code: &mut Code, assigned: &[u32]) {
    let rename = |register: &mut Register| register.number = assigned[register.number as usize];
    for &block in &code.layout {
        let block = &mut code.blocks[block];
        let in_insts = block.insts.iter_mut().flat_map(|inst| &mut inst.operands);
        in_insts.filter_map(Operand::register_mut).for_each(rename);
        block.copies.retain_mut(|(to, from)| {
            rename(to);
            from.register_mut().into_iter().for_each(rename);
            *from != Operand::Register(*to)
        });
        if let Exit::Branch { condition, .. } = &mut block.exit {
            rename(condition);
        }
        block.phis.clear();
    }
}

/// Tables by virtual number. Positions count instructions, with one more at each end of a block.
struct Intervals {
    /// Each register with the position of its definition, in order.
    definitions: Vec<(Register, u32)>,
    ends: Vec<u32>,
    /// The first member of each register's web.
    webs: Vec<u32>,
    block_ends: SecondaryMap<Block, u32>,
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
        let (mut definitions, mut ends) = (Vec::new(), vec![0; count]);
        // The loops around the block at hand, the outermost first.
        let mut around: Vec<Loop> = Vec::new();
        for &block in &code.layout {
            let (data, loops) = (&code.blocks[block], &code.loops);
            around.truncate(around.partition_point(|&id| loops.contains(id, block)));
            around.extend(loops.headed_by(block));
            let mut visit =
                |read: &mut dyn Iterator<Item = Register>, written: &mut dyn Iterator<Item = Register>, at| {
                    for number in read.map(|register| register.number as usize) {
                        let outermost = around.get(around.partition_point(|&id| loops.contains(id, homes[number])));
                        let last_block = outermost.and_then(|&id| loops.blocks(id).last());
                        ends[number] = ends[number].max(last_block.map_or(at, |&last| block_ends[last]));
                    }
                    for register in written {
                        definitions.push((register, at));
                        // A result that nothing reads still must not share with its neighbours.
                        (homes[register.number as usize], ends[register.number as usize]) = (block, at + 1);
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
        let mut webs = Partition::new(count);
        for &(to, from) in code.layout.iter().flat_map(|&block| &code.blocks[block].copies) {
            if let Some(from) = from.register() {
                webs.join(to.number, from.number);
            }
        }
        Intervals { definitions, ends, webs: webs.into_classes(), block_ends }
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
    let Intervals { definitions, ends, webs, .. } = intervals;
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
