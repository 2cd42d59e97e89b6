//! Does operations in fewer bits where the rest are not needed: 32 for 64, 24 for a product, and 16 where
//! that saves extending an operand. Goes backwards, so that a narrowed operation lets those before it narrow too.

use super::combine::{Replacement, replacement};
use crate::Generation::*;
use crate::mir::Opcode::*;
use crate::mir::{Action, Detail, Function, Inst, Operand, Options, Word, imm};
use crate::target::Target;

#[derive(Clone, Copy, Default)]
struct Temp {
    /// How many low bits the uses seen so far need.
    needed: u8,
    /// Whether it is the extension of its low 16 bits: with zeros, and with the sign.
    fits: [bool; 2],
    /// The VGPR that it only extends.
    source: Option<Word>,
}

pub(super) struct Narrower {
    target: Target,
    temps: Vec<Temp>,
}

fn constant(inst: &Inst, index: usize) -> Option<u32> {
    inst.args()[index].as_constant()
}

/// The result of an instruction, if that fits 16 bits.
fn short_result(inst: &Inst) -> Option<Temp> {
    let (fits, is_extension) = match (inst.op, inst.memory()) {
        (_, Some(load)) if load.bytes < 4 && load.action == Action::Load => ([true, load.bytes == 1], false),
        (_, Some(load)) if load.action == Action::LoadSigned => ([false, true], false),
        (VAndB32, _) => constant(inst, 1).map(|mask| ([mask <= 0xffff, mask <= 0x7fff], mask == 0xffff))?,
        (VBfeI32, _) => ([false, constant(inst, 2)? <= 16], (constant(inst, 1)?, constant(inst, 2)?) == (0, 16)),
        (VLshrB32 | VAshrI32, _) if constant(inst, 0)? % 32 >= 16 => {
            ([inst.op == VLshrB32, inst.op == VAshrI32], false)
        }
        _ => return None,
    };
    Some(Temp { needed: 0, fits, source: Some(inst.args()[0]).filter(|source| is_extension && source.is_vgpr()) })
}

/// How many low bits of an operand's word decide the low `bits` of the result.
fn needed_of(inst: &Inst, index: usize, bits: u32) -> u32 {
    let width = |mask: u32| 32 - mask.leading_zeros();
    match (inst.op, index) {
        _ if inst.has_modifiers() => 32,
        (VAndB32, 0) => bits.min(constant(inst, 1).map_or(32, width)),
        (VAddU32 | VSubU32 | VAddCo | VSubCo | VMulLo | VMulU24 | VMulI24, _) => bits,
        (VAndB32 | VOrB32 | VXorB32 | VNotB32, _) | (VCndmask, 0 | 1) => bits,
        (VLshlB32, 1) => bits.saturating_sub(constant(inst, 0).unwrap_or(0) % 32),
        (VLshrB32 | VAshrI32, 1) => bits + constant(inst, 0).map_or(32, |amount| amount % 32),
        (VBfeU32 | VBfeI32, 0) => {
            constant(inst, 1).zip(constant(inst, 2)).map_or(32, |(at, width)| at % 32 + width % 32)
        }
        (VPerm, 0 | 1) if constant(inst, 2).is_some_and(|picks| matches!(picks, 0x0504_0100 | 0x0c0c_0400)) => 16,
        (VCmpB16 | VMinI16 | VMaxI16 | VMinU16 | VMaxU16, _) => 16,
        (Memory, _) if index + 1 == inst.args().len() => {
            inst.memory().filter(|store| store.action == Action::Store).map_or(32, |store| 8 * u32::from(store.bytes))
        }
        _ => 32,
    }
}

impl Narrower {
    pub(super) fn new(func: &Function) -> Narrower {
        let mut temps = func.table(Temp::default());
        for inst in func.insts() {
            if let ([def], Some(short)) = (inst.defs(), short_result(inst))
                && def.is_temp()
            {
                temps[def.index()] = short;
            }
        }
        // A loop's phi is seen after what it takes.
        let looping = func.blocks.iter().flat_map(|block| block.phis()).flat_map(|phi| phi.args());
        looping.filter(|arg| arg.is_temp()).for_each(|arg| temps[arg.index()].needed = 32);
        Narrower { target: func.target, temps }
    }

    /// Blocks must come from the last to the first.
    pub(super) fn narrow_block(&mut self, insts: &mut [Inst], uses: &mut [u32]) {
        for inst in insts.iter_mut().rev() {
            let is_unused = |def: &Word| def.is_temp() && uses[def.index()] == 0;
            let is_plain = !inst.defs().is_empty() && !inst.has_effect() && !inst.is_phi();
            let gives_one = is_plain && inst.defs()[1..].iter().all(is_unused);
            let bits = if gives_one { self.temps[inst.defs()[0].index()].needed.into() } else { 32 };
            if gives_one && is_unused(&inst.defs()[0]) && inst.op.is_valu() {
                count_uses(inst, uses, -1);
                continue;
            }
            if gives_one
                && inst.defs().len() > 1
                && let Some(narrowed) = narrowed(inst, self.target)
            {
                inst.truncate_defs(1);
                inst.options = Options::empty();
                replace(inst, narrowed, uses);
            }
            if inst.op == VMulLo && bits <= 24 {
                inst.op = VMulU24;
            } else if is_plain && let Some((shortened, detail)) = self.shortened(inst, bits, uses) {
                inst.detail = detail;
                replace(inst, shortened, uses);
            }
            for (index, arg) in inst.args().iter().enumerate().filter(|(_, arg)| arg.is_temp()) {
                let needed = &mut self.temps[arg.index()].needed;
                if *needed < 32 {
                    *needed = (*needed).max(needed_of(inst, index, bits).min(32) as u8);
                }
            }
        }
    }

    /// The 16-bit form of a comparison, minimum or maximum, if an extension then goes.
    fn shortened(&self, inst: &Inst, bits: u32, uses: &[u32]) -> Option<(Replacement, Detail)> {
        let forms = match inst.op {
            _ if !self.target.since(Gfx8) => return None,
            VCmpB32 => [VCmpB16; 2],
            _ if bits > 16 => return None,
            VMinI32 => [VMinU16, VMinI16],
            VMaxI32 => [VMaxU16, VMaxI16],
            VMinU32 => [VMinU16; 2],
            VMaxU32 => [VMaxU16; 2],
            _ => return None,
        };
        let fits = |word: &Word| match word.as_constant() {
            Some(bits) => [u16::try_from(bits).is_ok(), i16::try_from(bits as i32).is_ok()],
            None if word.is_temp() => self.temps[word.index()].fits,
            None => [false; 2],
        };
        let extension = (0..2).find(|&extension| inst.args().iter().all(|arg| fits(arg)[extension]))?;
        let source =
            |word: Word| (word.is_temp() && uses[word.index()] == 1).then(|| self.temps[word.index()].source)?;
        inst.args().iter().find_map(|&arg| source(arg))?;
        let operands = [0, 1].map(|index| Operand::of(&[source(inst.args()[index]).unwrap_or(inst.args()[index])]));
        let detail = match inst.detail {
            Detail::Int(predicate) if extension == 0 => Detail::Int(predicate.unsigned()),
            detail => detail,
        };
        Some((replacement(forms[extension], &operands)?, detail))
    }
}

fn count_uses(inst: &Inst, uses: &mut [u32], change: i32) {
    for arg in inst.args().iter().filter(|arg| arg.is_temp()) {
        uses[arg.index()] = uses[arg.index()].wrapping_add_signed(change);
    }
}

fn replace(inst: &mut Inst, (op, operands): Replacement, uses: &mut [u32]) {
    count_uses(inst, uses, -1);
    inst.rewrite(op, &operands);
    count_uses(inst, uses, 1);
}

/// The operation that gives only the low word.
fn narrowed(inst: &Inst, target: Target) -> Option<Replacement> {
    if !inst.op.is_valu() && !matches!(inst.op, SLshlB64 | SAddU64 | SSubU64 | SMulU64) || inst.op.operands().len() < 2
    {
        return None;
    }
    let (first, second, third) = (inst.operand(0), inst.operand(1), || inst.operand(2).low());
    let is_small = |amount: Operand| amount.as_constant().is_some_and(|amount| amount < 32);
    match inst.op {
        VLshlB64 if is_small(first) => replacement(VLshlB32, &[first, second.low()]),
        VLshrB64 | VAshrI64 if is_small(first) => replacement(VAlignbit, &[second.high(), second.low(), first]),
        SLshlB64 if is_small(second) => replacement(SLshlB32, &[first.low(), second]),
        SAddU64 => replacement(SAddI32, &[first.low(), second.low()]),
        SSubU64 => replacement(SSubI32, &[first.low(), second.low()]),
        SMulU64 => replacement(SMulI32, &[first.low(), second.low()]),
        VMadU64 | VMadI64 if third().is(0) => match second.as_constant().filter(|factor| factor.is_power_of_two()) {
            Some(factor) => replacement(VLshlB32, &[imm(factor.ilog2()), first]),
            None => replacement(VMulLo, &[first, second]),
        },
        _ if !target.since(Gfx9) => None,
        VAddCo => replacement(VAddU32, &[first, second]),
        VSubCo => replacement(VSubU32, &[first, second]),
        VLshlAddU64 if second.is(0) => replacement(VAddU32, &[first.low(), third()]),
        VLshlAddU64 => replacement(VLshlAdd, &[first.low(), second, third()]),
        VMadU64 | VMadI64 if second.is(1) => replacement(VAddU32, &[first, third()]),
        VMadU64 | VMadI64 => replacement(
            VLshlAdd,
            &[first, imm(second.as_constant().filter(|factor| factor.is_power_of_two())?.ilog2()), third()],
        ),
        _ => None,
    }
}
