//! Gives blocks their final branches: none where control falls through, and none to blocks that only jump on.

use crate::Generation;
use crate::mir::Opcode::{self, *};
use crate::mir::{Block, BlockId, Detail, Format, Function, Inst, Marks, Options, Traits, reg};

pub(crate) fn inverse(op: Opcode) -> Opcode {
    let pairs = [(SBranchScc0, SBranchScc1), (SBranchVccZ, SBranchVccNz), (SBranchExecZ, SBranchExecNz)];
    pairs
        .into_iter()
        .flat_map(|(one, other)| [(one, other), (other, one)])
        .find(|pair| pair.0 == op)
        .map_or(op, |pair| pair.1)
}

pub(crate) fn place_branches(func: &mut Function) {
    func.is_finished = true;
    let blocks = &mut func.blocks;
    let mut destinations: Vec<BlockId> = (0..blocks.len()).collect();
    for (at, block) in blocks.iter().enumerate().skip(1).rev() {
        if let ([only], &[next]) = (&block.insts[..], &block.succs[..])
            && only.op == Jump
            && next != at
        {
            destinations[at] = destinations[next];
        }
    }
    let mut is_kept = vec![false; blocks.len()];
    is_kept[0] = true;
    for block in blocks.iter_mut() {
        block.succs.iter_mut().for_each(|next| *next = destinations[*next]);
        block.succs.dedup();
    }
    let mut pending = vec![0];
    while let Some(at) = pending.pop() {
        pending.extend(blocks[at].succs.iter().filter(|&&next| !std::mem::replace(&mut is_kept[next], true)));
    }
    let mut following = None;
    for at in (0..blocks.len()).rev() {
        if !is_kept[at] {
            blocks[at] = Block::default();
            continue;
        }
        let ends_wave = |next: BlockId| matches!(&blocks[next].insts[..], [only] if only.op == SEndpgm);
        let ends_wave = blocks[at].succs.last().is_some_and(|&next| ends_wave(next));
        let block = &mut blocks[at];
        // gfx6 and gfx7 can see a stale `vccz` after a scalar load.
        if func.target.since(Generation::Gfx8) {
            test_vcc(&mut block.insts);
        }
        if let Some(last) = block.insts.pop_if(|_| !block.succs.is_empty()) {
            let branch = |op, target| Inst { op, detail: Detail::Target(target), ..last.clone() };
            let otherwise = match block.succs[..] {
                [taken, other] if Some(taken) == following => {
                    block.insts.push(branch(inverse(last.op), other));
                    taken
                }
                [taken, other] => {
                    block.insts.push(branch(last.op, taken));
                    other
                }
                _ => block.succs[0],
            };
            if Some(otherwise) != following {
                block.insts.push(if ends_wave { Inst { op: SEndpgm, ..last } } else { branch(SBranch, otherwise) });
            }
        }
        following = Some(at);
    }
}

/// Branches on `vcc` itself where a comparison has just left only active lanes in it.
fn test_vcc(insts: &mut Vec<Inst>) {
    let Some(at) = insts.iter().rposition(|inst| inst.op.is(Traits::SETS_SCC)) else { return };
    let (earlier, [test, between @ .., branch]) = insts.split_at_mut(at) else { return };
    let is_test = matches!(test.op, SAndB32 | SAndB64)
        && test.group(1)[0].reg == reg::EXEC
        && test.defs().iter().all(|def| def.has(Marks::KILL));
    let matters = |inst: &&Inst| {
        inst.writes_exec()
            || inst.op.is(Traits::PINNED | Traits::READS_SCC)
            || inst.defs().iter().any(|def| def.reg & !1 == reg::VCC)
    };
    if is_test
        && matches!(branch.op, SBranchScc0 | SBranchScc1)
        && test.args()[0].reg == reg::VCC
        && between.iter().find(matters).is_none()
        && earlier.iter().rfind(matters).is_some_and(|inst| inst.op.format() == Format::Vopc)
    {
        branch.op = if branch.op == SBranchScc1 { SBranchVccNz } else { SBranchVccZ };
        insts.remove(at);
    }
}

/// Marks the branches that may be more than 2^15 words from their target.
pub(crate) fn reach_far_targets(func: &mut Function) -> ir::Result {
    let most_words = |inst: &Inst| match inst.detail {
        Detail::Target(_) => 12,
        Detail::Text(text) => 8 * func.texts[text as usize].lines().count(),
        _ if inst.op.format() == Format::Control => 1,
        _ => 3,
    };
    let mut starts = vec![0];
    func.blocks
        .iter()
        .for_each(|block| starts.push(starts[starts.len() - 1] + block.insts.iter().map(most_words).sum::<usize>()));
    for (at, block) in func.blocks.iter_mut().enumerate() {
        for inst in block.insts.iter_mut().rev().take(4) {
            if inst.target().is_some_and(|target| starts[target].abs_diff(starts[at + 1]) > 32_700) {
                let Some(first) = func.far_jump else { ir::bail!(inst.span, "this branch is too far from its target") };
                func.usage.sgprs = func.usage.sgprs.max(u32::from(first) + 2);
                inst.options |= Options::FAR;
            }
        }
    }
    Ok(())
}
