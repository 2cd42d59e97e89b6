//! The passes that run once every value has its register.

mod branches;
mod copies;
mod dual_issue;
mod hazards;
mod hints;
mod waits;

pub(crate) use branches::{inverse, place_branches, reach_far_targets};
pub(crate) use copies::lower_copies;
pub(crate) use dual_issue::pair_for_dual_issue;
pub(crate) use hazards::{ALU_FIELDS, avoid_hazards};
pub(crate) use hints::insert_hints;
pub(crate) use waits::insert_waits;

use crate::mir::{Function, Inst, Options, Reg, Word};

/// What a pass knows at a point, about instructions that ran before.
trait Tracker: Clone {
    /// Takes in what holds on another edge. Returns whether that changed anything.
    fn merge(&mut self, other: &Self) -> bool;

    /// Steps over an instruction, and adds to `cures` what must come just before it.
    fn step(&mut self, inst: &Inst, cures: &mut Vec<Inst>);
}

/// Follows a tracker round the loops until it settles, then inserts what it asks for.
fn track<T: Tracker>(func: &mut Function, start: T) {
    let mut entries: Vec<Option<T>> = vec![None; func.blocks.len()];
    entries[0] = Some(start);
    let mut cures: Vec<Vec<(usize, Inst)>> = vec![Vec::new(); func.blocks.len()];
    let mut is_stale = vec![false; func.blocks.len()];
    let (mut at, mut found) = (0, Vec::new());
    is_stale[0] = true;
    // One sweep after another, so that a nest of loops is not gone through once for each of its levels.
    let mut again = None;
    loop {
        if at == func.blocks.len() {
            let Some(earliest) = again.take() else { break };
            at = earliest;
        }
        if std::mem::take(&mut is_stale[at]) {
            let mut state = entries[at].clone().expect("a stale block has been reached");
            cures[at].clear();
            for (index, inst) in func.blocks[at].insts.iter().enumerate() {
                state.step(inst, &mut found);
                cures[at].extend(found.drain(..).map(|cure| (index, cure)));
            }
            for &next in &func.blocks[at].succs {
                let has_changed = match &mut entries[next] {
                    Some(entry) => entry.merge(&state),
                    empty => empty.replace(state.clone()).is_none(),
                };
                is_stale[next] |= has_changed;
                if has_changed && next <= at {
                    again = Some(again.map_or(next, |earliest: usize| earliest.min(next)));
                }
            }
        }
        at += 1;
    }
    for (block, cures) in func.blocks.iter_mut().zip(cures).filter(|(_, cures)| !cures.is_empty()) {
        let mut out = Vec::with_capacity(block.insts.len() + cures.len());
        let mut cures = cures.into_iter().peekable();
        for (index, inst) in block.insts.drain(..).enumerate() {
            while let Some((_, mut cure)) = cures.next_if(|cure| cure.0 == index) {
                (cure.span, cure.pressure) = (inst.span, inst.pressure);
                // Nothing can come between the halves of a dual instruction.
                let is_in_pair = out.last().is_some_and(|last: &Inst| last.options.contains(Options::DUAL));
                out.insert(out.len() - usize::from(is_in_pair), cure);
            }
            out.push(inst);
        }
        block.insts = out;
    }
}

fn registers(words: &[Word]) -> impl Iterator<Item = Reg> + Clone {
    words.iter().filter(|word| word.is_register()).map(|word| word.reg)
}
