//! Writes each block's exit as instructions, with as few jumps and labels as the layout allows.
//!
//! Runs after allocation, when it is known which of the blocks on split edges stayed empty.

use cranelift_entity::{EntitySet, SecondaryMap};
use ir::{Block, Span};

use crate::machine::{Code, Exit, Inst, Inversion, MachineBlock, Operand, Opposite, Register, Variables};
use crate::opcodes::Opcode;

impl Inst {
    pub(crate) fn jump(target: Block, span: Span) -> Inst {
        Inst::new(Opcode::Br, "", 0, &[Operand::Label(target)], span)
    }

    pub(crate) fn branch(condition: Register, target: Block, span: Span) -> Inst {
        Inst::new(Opcode::Cbr, "_b1", 0, &[Operand::Register(condition), Operand::Label(target)], span)
    }
}

pub(crate) fn place_branches(code: &mut Code, _: &mut Variables) {
    let forwarded = bypass_empty_blocks(code);
    let destination = |block: Block| std::iter::successors(Some(block), |&at| forwarded[at]).last().unwrap_or(block);
    let mut following: SecondaryMap<Block, Option<Block>> = SecondaryMap::new();
    code.layout.windows(2).for_each(|pair| following[pair[0]] = Some(pair[1]));
    for inversion in std::mem::take(&mut code.inversions) {
        let falls_into = |arm: usize| {
            let falls = |&&block: &&Block| match code.blocks[block].exit {
                Exit::Branch { targets, .. } => Some(destination(targets[arm])) == following[block],
                _ => false,
            };
            inversion.branches.iter().filter(falls).count()
        };
        if falls_into(0) > falls_into(1) {
            invert(code, inversion);
        }
    }
    let mut targeted = EntitySet::new();
    for &block in &code.layout {
        let (next, block) = (following[block], &mut code.blocks[block]);
        let otherwise = match std::mem::take(&mut block.exit) {
            Exit::Written => continue,
            Exit::Jump(target) => destination(target),
            Exit::Branch { condition, targets } => {
                let [taken, otherwise] = targets.map(destination);
                block.insts.push(Inst::branch(condition, taken, block.exit_span));
                targeted.insert(taken);
                otherwise
            }
        };
        if Some(otherwise) != next {
            block.insts.push(Inst::jump(otherwise, block.exit_span));
            targeted.insert(otherwise);
        }
    }
    code.layout.iter().filter(|&&block| !targeted.contains(block)).for_each(|&block| code.blocks[block].label.clear());
}

fn invert(code: &mut Code, Inversion { changes, branches }: Inversion) {
    for Opposite { block, index, opcode, suffix } in changes {
        let inst = &mut code.blocks[block].insts[index];
        (inst.opcode, inst.suffix) = (opcode, suffix);
    }
    for block in branches {
        if let Exit::Branch { targets, .. } = &mut code.blocks[block].exit {
            targets.reverse();
        }
    }
}

/// Drops the blocks that only jump, and returns where each led.
fn bypass_empty_blocks(code: &mut Code) -> SecondaryMap<Block, Option<Block>> {
    let mut forwarded: SecondaryMap<Block, Option<Block>> = SecondaryMap::new();
    for &block in code.layout[1..].iter().rev() {
        if let MachineBlock { exit: Exit::Jump(target), ref insts, .. } = code.blocks[block] {
            // One block of an empty endless loop stays.
            let end = std::iter::successors(Some(target), |&at| forwarded[at]).last();
            forwarded[block] = end.filter(|&end| insts.is_empty() && end != block);
        }
    }
    code.layout.retain(|&block| forwarded[block].is_none());
    forwarded
}
