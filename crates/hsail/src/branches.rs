//! Writes each block's exit as instructions, with as few jumps and labels as the layout allows.
//!
//! Runs after allocation, when it is known which of the blocks on split edges stayed empty.

use cranelift_entity::{EntitySet, SecondaryMap};
use ir::{Block, Span};

use crate::machine::{Code, Exit, Inst, MachineBlock, Operand, Opposite, Register, Variables};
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
    let mut targeted = EntitySet::new();
    for (index, &block) in code.layout.iter().enumerate() {
        let (block, next) = (&mut code.blocks[block], code.layout.get(index + 1).copied());
        let otherwise = match std::mem::take(&mut block.exit) {
            Exit::Written => continue,
            Exit::Jump(target) => destination(target),
            Exit::Branch { condition, targets } => {
                let [mut taken, mut otherwise] = targets.map(destination);
                if !block.inversion.is_empty() && Some(taken) == next {
                    for Opposite { index, opcode, suffix } in std::mem::take(&mut block.inversion) {
                        (block.insts[index].opcode, block.insts[index].suffix) = (opcode, suffix);
                    }
                    (taken, otherwise) = (otherwise, taken);
                }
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
