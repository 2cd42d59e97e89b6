//! Checks an allocation by following what each register holds, with no help from the allocator's own facts.

use crate::mir::{Bank, Function, Marks, Opcode, groups, reg};

type Contents = Vec<Option<u32>>;

pub(crate) fn check(func: &Function, bank: Bank) -> Result<(), String> {
    let mut entries: Vec<Option<Contents>> = vec![None; func.blocks.len()];
    entries[0] = Some(vec![None; reg::COUNT]);
    // What a register holds at a block only ever becomes less certain, so an error is never taken back.
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (at, block) in func.blocks.iter().enumerate() {
            let fail = |problem: String| Err(format!("{}, block {at}: {problem}", func.name));
            let Some(mut contents) = entries[at].clone() else { return fail("nothing leads here".into()) };
            for inst in block.insts.iter().filter(|inst| !inst.is_phi()) {
                for group in groups(&inst.words).filter(|group| group[0].is_in(bank)) {
                    let is_aligned = usize::from(group[0].reg).is_multiple_of(func.target.alignment(bank, group.len()))
                        || group[0].has(Marks::FIXED);
                    if !is_aligned || !group.iter().zip(group[0].reg..).all(|(word, register)| word.reg == register) {
                        return fail(format!("the registers of %{} are scattered or misaligned", group[0].value));
                    }
                }
                if let Some(arg) =
                    inst.args().iter().find(|arg| arg.is_in(bank) && contents[usize::from(arg.reg)] != Some(arg.value))
                {
                    return fail(format!("%{} is not in the register that {:?} reads", arg.value, inst.op));
                }
                if inst.op == Opcode::Call {
                    (0..)
                        .zip(&mut contents)
                        .filter(|(register, _)| !func.target.is_callee_saved(*register))
                        .for_each(|(_, held)| *held = None);
                }
                for def in inst.defs().iter().filter(|def| def.is_in(bank)) {
                    contents[usize::from(def.reg)] = Some(def.value);
                }
            }
            for &next in &block.succs {
                let (mut arriving, edge) = (contents.clone(), func.blocks[next].edge_from(at));
                for phi in
                    func.blocks[next].phis().iter().filter(|phi| phi.op == Opcode::Phi && phi.defs()[0].is_in(bank))
                {
                    let (result, operand) = (phi.defs()[0], phi.args()[edge]);
                    if operand.is_temp() && contents[usize::from(result.reg)] != Some(operand.value) {
                        return fail(format!("%{} is not in the register of the phi %{}", operand.value, result.value));
                    }
                    arriving[usize::from(result.reg)] = Some(result.value);
                }
                let known = entries[next].get_or_insert_with(|| arriving.clone());
                for (known, _) in
                    known.iter_mut().zip(arriving).filter(|(known, arriving)| known.is_some() && **known != *arriving)
                {
                    *known = None;
                    has_changed |= next <= at;
                }
            }
        }
    }
    Ok(())
}
