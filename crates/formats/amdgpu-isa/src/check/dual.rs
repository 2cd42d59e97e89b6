//! The rules for two vector operations that issue together, from gfx11 on.

use super::{Checker, Instruction, Operand, Verdict};
use crate::{Generation, Processor, forms};

/// What either half can be, after `v_dual_`.
const EITHER_HALF: [&str; 16] = [
    "fmac_f32",
    "fmaak_f32",
    "fmamk_f32",
    "mul_f32",
    "add_f32",
    "sub_f32",
    "subrev_f32",
    "mul_dx9_zero_f32",
    "mov_b32",
    "cndmask_b32",
    "max_f32",
    "min_f32",
    "max_num_f32",
    "min_num_f32",
    "dot2acc_f32_f16",
    "dot2acc_f32_bf16",
];
const SECOND_HALF_ONLY: [&str; 3] = ["add_nc_u32", "lshlrev_b32", "and_b32"];

const VGPR_BANKS: u16 = 4;

pub fn check_dual(halves: [&Instruction<'_>; 2], processor: Processor, wave_size: u32) -> Verdict {
    if processor.generation() < Generation::Gfx11 || wave_size != 32 {
        return Err("dual issue needs wave32 on gfx11 or later".into());
    }
    let mut scalars = Vec::new();
    let mut literals = Vec::new();
    for (position, inst) in halves.into_iter().enumerate() {
        let stem = inst.mnemonic.strip_prefix("v_dual_").unwrap_or_default();
        if !EITHER_HALF.contains(&stem) && (position == 0 || !SECOND_HALF_ONLY.contains(&stem)) {
            return Err(format!("'{}' cannot be this half of a dual instruction", inst.mnemonic));
        }
        let name = format!("v_{stem}");
        let checker = Checker { inst, name: &name, processor, wave_size };
        let Some(form) = forms(&name, processor.instruction_set()).find(|form| form.encoding.is_short_vector()) else {
            // On gfx12 the dot products have no short form of their own.
            continue;
        };
        checker.vector_operands(&form)?;
        let slots = &form.slots[..inst.operands.len().min(form.slots.len())];
        for scalar in checker.scalars_read(&form, slots) {
            if !scalars.contains(&scalar) {
                scalars.push(scalar);
            }
        }
        literals.extend(checker.literal(slots)?);
    }
    literals.dedup();
    if scalars.len() + literals.len() > 2 || literals.len() > 1 {
        return Err("its halves together read over two scalar values, or two literals".into());
    }
    check_banks(halves, processor)
}

/// The halves read and write the register file at the same moment.
fn check_banks([first, second]: [&Instruction<'_>; 2], processor: Processor) -> Verdict {
    let vgpr = |inst: &Instruction<'_>, index: usize| match inst.operands.get(index) {
        Some(&Operand::Vgprs { first, .. }) => Some(first),
        _ => None,
    };
    let clashes = |index: usize, banks: u16| {
        vgpr(first, index).zip(vgpr(second, index)).is_some_and(|(one, other)| one % banks == other % banks)
    };
    if clashes(0, 2) {
        return Err("one of its results must be an even VGPR, and the other an odd one".into());
    }
    // On gfx12 the second of two moves reads through another port.
    let has_own_ports = processor.generation() >= Generation::Gfx12
        && [first, second].iter().all(|inst| inst.mnemonic == "v_dual_mov_b32");
    if !has_own_ports && (clashes(1, VGPR_BANKS) || clashes(2, VGPR_BANKS)) {
        return Err("the same operand of its two halves must be in different VGPR banks".into());
    }
    Ok(())
}
