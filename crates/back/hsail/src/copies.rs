//! Turns the simultaneous copies that stand for phis into moves, once they have their registers.

use ir::Block;

use crate::machine::{Code, Exit, Inst, MachineBlock, Operand, Register};

/// The most moves that the other arm of a branch runs for nothing.
const MAX_HOISTED: usize = 8;

/// Moves the copies on an edge to before its branch, which saves a block and a jump around it.
/// `is_free` says that a register holds nothing that is still needed at the end of a block.
pub(crate) fn hoist_copies(code: &mut Code, is_free: &dyn Fn(Register, Block) -> bool) {
    for &block in &code.layout {
        let Exit::Branch { targets: [first, second], .. } = code.blocks[block].exit else { continue };
        let can_move = |&(edge, _): &(Block, Block)| {
            let MachineBlock { insts, copies, .. } = &code.blocks[edge];
            insts.is_empty()
                && (1..=MAX_HOISTED).contains(&copies.len())
                && code.loops.depth(edge) >= code.loops.depth(block)
                && copies.iter().all(|&(to, _)| is_free(to, block))
        };
        let Some((edge, other)) = [(first, second), (second, first)].into_iter().find(can_move) else { continue };
        let hoisted = std::mem::take(&mut code.blocks[edge].copies);
        // A loop often starts from the values that skipping it gives.
        let MachineBlock { insts, copies, .. } = &mut code.blocks[other];
        copies.retain(|copy @ &(to, from)| {
            let spoils = |written| written == to || Some(written) == from.register();
            !hoisted.contains(copy) || insts.iter().flat_map(Inst::written).any(spoils)
        });
        code.blocks[block].copies = hoisted;
    }
}

/// Turns a block's simultaneous copies into moves, and breaks each cycle with the first register past `counts`.
pub(crate) fn order_copies(block: &mut MachineBlock, counts: [u32; 3], needs_spare: &mut [bool; 3]) {
    let mut copies = std::mem::take(&mut block.copies);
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
