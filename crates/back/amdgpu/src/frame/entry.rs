//! How an entry point starts: where the hardware puts its inputs, and how it reaches scratch memory.

use ir::Convention;

use super::{has_scratch_descriptor, register, scalar, sets_flat_scratch};
use crate::mir::Opcode::*;
use crate::mir::{Bank, Detail, Function, Input, Inst, Reg, imm, reg};
use crate::{Features, Generation};

/// A kernel's scalar inputs, in the order in which the hardware provides them.
const USER_INPUTS: [Input; 4] = [Input::Dispatch, Input::Queue, Input::Arguments, Input::DispatchId];

/// Gives a kernel's scalar inputs the registers in which the hardware puts them, now that it is known which are needed.
pub(crate) fn place_inputs(func: &mut Function) {
    func.usage.scratch |= func.usage.flat_scratch && func.usage.frame_bytes > 0;
    if func.convention != Convention::Kernel {
        return;
    }
    let mut next = if has_scratch_descriptor(func) { 4 } else { 0 };
    let place = |func: &mut Function, input: Input, next: &mut Reg| {
        let Some(inst) = func.blocks[0].insts.iter_mut().find(|inst| inst.detail == Detail::Input(input)) else {
            return;
        };
        if inst.defs()[0].is_in(Bank::Scalar) {
            inst.defs_mut().iter_mut().zip(*next..).for_each(|(word, register)| word.reg = register);
            *next += inst.defs().len() as Reg;
        }
        func.usage.inputs.push(input);
    };
    USER_INPUTS.into_iter().for_each(|input| place(func, input, &mut next));
    next += if sets_flat_scratch(func) { 2 } else { 0 };
    if func.target.has(Features::SIXTEEN_SGPRS_BUG) && func.target.wave_size == 32 {
        let is_group_id = |inst: &&Inst| matches!(inst.detail, Detail::Input(Input::GroupId(_)));
        next = next.max(16 - func.blocks[0].insts.iter().filter(is_group_id).count() as Reg);
    }
    func.usage.user_sgprs = next.into();
    (0..3)
        .flat_map(|dimension| [Input::GroupId(dimension), Input::ItemId(dimension)])
        .for_each(|input| place(func, input, &mut next));
    func.scratch_offset = next;
    func.usage.sgprs = u32::from(next) + u32::from(has_scratch_descriptor(func));
    func.usage.vgprs =
        if func.target.processor.has_packed_ids() { 1 } else { 1 + u32::from(last_item_dimension(func)) };
}

/// The last dimension in which a kernel needs its work-items' ids.
pub(crate) fn last_item_dimension(func: &Function) -> u8 {
    func.usage
        .inputs
        .iter()
        .filter_map(|input| if let Input::ItemId(dimension) = input { Some(*dimension) } else { None })
        .max()
        .unwrap_or(0)
}

/// What an entry point does before it can use scratch memory.
pub(super) fn prologue(func: &mut Function) -> Vec<Inst> {
    let (target, span, descriptor, wave) =
        (func.target, func.span, func.scratch_descriptor, register(func.scratch_offset));
    let mut code = Vec::new();
    let verbatim = |func: &mut Function, code: &mut Vec<Inst>, text: String| {
        code.push(Inst::new(Verbatim, span).with(func.text(text)))
    };
    if sets_flat_scratch(func) && func.convention == Convention::Kernel {
        let [low, high] = [2, 1].map(|back| func.usage.user_sgprs as Reg - back);
        if target.since(Generation::Gfx9) {
            let results =
                if target.since(Generation::Gfx10) { [low, high] } else { [reg::FLAT_SCRATCH, reg::FLAT_SCRATCH + 1] };
            code.push(scalar(SAddU32, results[0], &[register(low), wave], span));
            code.push(scalar(SAddcU32, results[1], &[register(high), imm(0)], span));
            for (half, source) in [("LO", low), ("HI", high)].into_iter().filter(|_| target.since(Generation::Gfx10)) {
                verbatim(func, &mut code, format!("s_setreg_b32 hwreg(HW_REG_FLAT_SCR_{half}), s{source}"));
            }
        } else {
            code.push(scalar(SMovB32, reg::FLAT_SCRATCH, &[register(high)], span));
            code.push(scalar(SAddI32, low, &[register(low), wave], span));
            code.push(scalar(SLshrB32, reg::FLAT_SCRATCH + 1, &[register(low), imm(8)], span));
        }
    }
    if has_scratch_descriptor(func) {
        if func.convention != Convention::Kernel {
            // The driver patches in the address. The rest says that lanes are interleaved word by word.
            (0..2).for_each(|index| {
                verbatim(func, &mut code, format!("s_mov_b32 s{}, SCRATCH_RSRC_DWORD{index}", descriptor + index))
            });
            let format = match target.generation {
                Generation::Gfx6 | Generation::Gfx7 => 0x00e8_f000,
                Generation::Gfx8 => 0x00e8_0000,
                Generation::Gfx9 => 0x00e0_0000,
                _ => 0x31c1_6000 | (target.wave_size / 64) << 21,
            };
            code.extend(
                [(2, u32::MAX), (3, format)]
                    .map(|(index, bits)| scalar(SMovB32, descriptor + index, &[imm(bits)], span)),
            );
        }
        code.push(scalar(SAddU32, descriptor, &[register(descriptor), wave], span));
        code.push(scalar(SAddcU32, descriptor + 1, &[register(descriptor + 1), imm(0)], span));
    }
    code
}
