//! Writes each block's exit as instructions, with as few jumps and labels as the layout allows.
//!
//! Runs after allocation, when it is known which of the blocks on split edges stayed empty.

use cranelift_entity::{EntitySet, SecondaryMap};
use ir::{Block, Span};

use crate::machine::{Code, Exit, Inst, MachineBlock, Operand, Register, Variables};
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
            Exit::Branch { condition, targets, can_invert } => {
                let [mut taken, mut otherwise] = targets.map(destination);
                if can_invert && Some(taken) == next {
                    invert(block, condition);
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

/// Makes the `cmp` that sets a condition test the opposite.
fn invert(block: &mut MachineBlock, condition: Register) {
    let compare = block.insts.iter_mut().rfind(|inst| inst.written().any(|register| register == condition));
    let suffix = &mut compare.expect("the block sets its condition").suffix;
    let (test, types) = suffix[1..].split_once('_').expect("a comparison has a test and types");
    let ordered = test.strip_suffix('u');
    let pairs = [["eq", "ne"], ["lt", "ge"], ["le", "gt"], ["num", "nan"]];
    let opposite =
        pairs.iter().find_map(|pair| Some(pair[1 - pair.iter().position(|&word| word == ordered.unwrap_or(test))?]));
    let opposite = opposite.expect("every test has an opposite");
    let takes_nan = types.contains('f') && ordered.is_none() && opposite.len() == 2;
    *suffix = format!("_{opposite}{}_{types}", if takes_nan { "u" } else { "" });
}
