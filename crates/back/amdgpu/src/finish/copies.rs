//! Lowers the allocator's copies, and picks the shorter forms that the chosen registers allow.

use crate::mir::Opcode::*;
use crate::mir::{Encoded, Function, Inst, Marks, Operand, Word, encode, groups};
use crate::target::Target;
use crate::{Features, Generation};

pub(crate) fn lower_copies(func: &mut Function) {
    let target = func.target;
    for block in &mut func.blocks {
        let mut out: Vec<Inst> = Vec::with_capacity(block.insts.len());
        for mut inst in block.insts.drain(..) {
            match inst.op {
                Input | Phi | Undefined => continue,
                Move if inst.defs()[0].reg == inst.args()[0].reg => continue,
                Move => inst.op = if inst.defs()[0].is_vgpr() { VMovB32 } else { SMovB32 },
                Swap => {
                    swap(&inst, target, &mut out);
                    continue;
                }
                _ if !target.since(Generation::Gfx10) && inst.op.results().last() == Some(&b'm') => {
                    out.extend(unpack_literal(&mut inst, target).unwrap_or_default())
                }
                op if op.is_long_shift() && inst.group(0).len() > 1 => _ = inst.words.remove(3),
                VFmaF32 if target.has(Features::FMAC) => accumulate(&mut inst),
                _ => {}
            }
            if !out.last_mut().is_some_and(|last| join_moves(last, &inst, target)) {
                out.push(inst);
            }
        }
        block.insts = out;
    }
}

fn swap(inst: &Inst, target: Target, out: &mut Vec<Inst>) {
    let [first, second] = [0, 1].map(|index| [Word::physical(inst.defs()[index].reg)]);
    let new = |op| Inst { pressure: inst.pressure, ..Inst::new(op, inst.span) };
    if target.since(Generation::Gfx9) {
        out.push(new(VSwapB32).def(&first).def(&second).arg(&second).arg(&first));
    } else {
        out.extend([first, second, first].map(|result| new(VXorB32).def(&result).arg(&first).arg(&second)));
    }
}

/// Before gfx10 a literal needs the short encoding, and so `vcc`. With another mask, it goes through that mask's register.
fn unpack_literal(inst: &mut Inst, target: Target) -> Option<Vec<Inst>> {
    let (bits, letter) = (inst.operand(0).as_constant()?, inst.op.operands()[0]);
    if inst.is_short(target.generation) || !matches!(encode(bits, letter, target.generation), Encoded::Literal(_)) {
        return None;
    }
    let (mask, width) = (groups(inst.defs()).last()?[0].reg, inst.group(0).len());
    let holders = [mask, mask + 1].map(Word::physical);
    let moves = inst.args()[..width].iter().zip(holders);
    let code = moves.map(|(word, holder)| Inst {
        pressure: inst.pressure,
        ..Inst::new(SMovB32, inst.span).def(&[holder]).arg(&[word.plain()])
    });
    let code = code.collect();
    inst.args_mut()[..width].iter_mut().zip(holders).for_each(|(word, holder)| word.set(holder));
    Some(code)
}

/// A multiply-add whose result takes the addend's register has a short form, which can also be dual-issued.
fn accumulate(inst: &mut Inst) {
    let &[left, right, addend] = inst.args() else { return };
    if addend.is_vgpr()
        && addend.reg == inst.defs()[0].reg
        && !inst.has_modifiers()
        && (left.is_vgpr() || right.is_vgpr())
    {
        inst.op = VFmacF32;
        if !right.is_vgpr() {
            inst.args_mut().swap(0, 1);
        }
    }
}

/// Makes one 64-bit move of two that fill a pair.
fn join_moves(last: &mut Inst, next: &Inst, target: Target) -> bool {
    let wide = match next.op {
        SMovB32 => SMovB64,
        VMovB32 if target.has(Features::CDNA3) => VMovB64,
        _ => return false,
    };
    if last.op != next.op || last.has_effect() || next.has_effect() || last.defs()[0].reg ^ next.defs()[0].reg != 1 {
        return false;
    }
    let (low, high) = if last.defs()[0].reg < next.defs()[0].reg { (&*last, next) } else { (next, &*last) };
    let sources = [low.args()[0], high.args()[0]];
    let fits = match Operand::of(&sources).as_constant() {
        Some(bits) => matches!(encode(bits, b'q', target.generation), Encoded::Integer(_) | Encoded::Float(_)),
        None => {
            sources.iter().all(|word| word.is_temp()) && sources[0].reg % 2 == 0 && sources[1].reg == sources[0].reg + 1
        }
    };
    if fits {
        let results = [low.defs()[0], high.defs()[0].with(Marks::JOINED)];
        *last = Inst { pressure: next.pressure, ..Inst::new(wide, last.span).def(&results).arg(&sources) };
    }
    fits
}
