//! Fuses pairs of operations into one, after [narrowing](super::narrow) them.
//! Needs dead code removed, and operands not yet legalised.

use smallvec::SmallVec;

use super::narrow::Narrower;
use super::remove_dead_code;
use crate::Generation::{self, *};
use crate::mir::Opcode::{self, *};
use crate::mir::{Bank, Encoded, Function, Inst, Operand, Traits, Word, encode, groups, imm};
use crate::target::Target;

/// An outer operation, an inner one among its operands, and the operation that does both, with its generation.
/// That takes the inner operands and then the other outer one. Shifts have their amount first, and give it up.
const FUSIONS: &[(Opcode, Opcode, Opcode, Generation)] = &[
    (VAddU32, VLshlB32, VLshlAdd, Gfx9),
    (VAddU32, VMulU24, VMadU24, Gfx9),
    (VAddU32, VMulI24, VMadI24, Gfx9),
    (VAddCo, VMulU24, VMadU24, Gfx6),
    (VAddCo, VMulI24, VMadI24, Gfx6),
    (VAddU32, VAddU32, VAdd3, Gfx9),
    (VAddU32, VXorB32, VXad, Gfx9),
    (VLshlB32, VAddU32, VAddLshl, Gfx9),
    (VOrB32, VLshlB32, VLshlOr, Gfx9),
    (VOrB32, VAndB32, VAndOr, Gfx9),
    (VOrB32, VOrB32, VOr3, Gfx9),
    (VXorB32, VXorB32, VXor3, Gfx10),
    (VMinI32, VMinI32, VMin3I32, Gfx6),
    (VMaxI32, VMaxI32, VMax3I32, Gfx6),
    (VMinU32, VMinU32, VMin3U32, Gfx6),
    (VMaxU32, VMaxU32, VMax3U32, Gfx6),
    (VMinF32, VMinF32, VMin3F32, Gfx6),
    (VMaxF32, VMaxF32, VMax3F32, Gfx6),
];

pub(crate) fn combine(func: &mut Function) {
    let mut uses = func.use_counts();
    let (mut narrower, mut positions) = (Narrower::new(func), func.table(usize::MAX));
    for at in (0..func.blocks.len()).rev() {
        let mut insts = std::mem::take(&mut func.blocks[at].insts);
        narrower.narrow_block(&mut insts, &mut uses);
        for index in 0..insts.len() {
            let (earlier, rest) = insts.split_at_mut(index);
            let is_scc_unread = rest.get(1).is_none_or(|next| !next.op.is(Traits::READS_SCC));
            let inst = &mut rest[0];
            let is_plain = inst.options.is_empty()
                && inst.defs().iter().skip(1).all(|def| def.is_temp() && uses[def.index()] == 0);
            let fusion = Fusion { earlier, positions: &positions, uses: &uses, target: func.target };
            if let Some((op, operands)) =
                (is_plain && is_scc_unread && !inst.defs().is_empty()).then(|| fusion.find(inst)).flatten()
            {
                inst.rewrite(op, &operands);
                reshape(inst, func);
                uses.resize(func.temp_count as usize, 0);
                positions.resize(func.temp_count as usize, usize::MAX);
            }
            let fusion = Fusion { earlier, positions: &positions, uses: &uses, target: func.target };
            if let Some(source) = fusion.saturable(inst) {
                let (op, operands): Replacement = (source.op, groups(source.args()).map(Operand::of).collect());
                inst.rewrite(op, &operands);
                inst.options = crate::mir::Options::CLAMP;
            }
            inst.defs().iter().filter(|def| def.is_temp()).for_each(|def| positions[def.index()] = index);
        }
        func.blocks[at].insts = insts;
    }
    remove_dead_code(func);
}

/// Gives an instruction, whose first result word stays, the results of its new operation.
fn reshape(inst: &mut Inst, func: &mut Function) {
    let mut new = Inst::new(inst.op, inst.span);
    new = match inst.op {
        VMadU64 => new.def(&[inst.defs()[0], func.temp(Bank::Vector)]).def(&func.mask()),
        VAddc | VSubb => new.def(&inst.defs()[..1]).def(&func.mask()),
        _ => new.def(&inst.defs()[..1]),
    };
    if inst.op == VMadU64 && func.target.generation == Gfx11 {
        new.options = crate::mir::Options::EARLY_CLOBBER;
    }
    *inst = groups(inst.args()).fold(new, |new, operand| new.arg(operand));
}

pub(super) type Replacement = (Opcode, SmallVec<[Operand; 3]>);

pub(super) fn replacement(op: Opcode, operands: &[Operand]) -> Option<Replacement> {
    Some((op, SmallVec::from_slice(operands)))
}

struct Fusion<'a> {
    earlier: &'a [Inst],
    positions: &'a [usize],
    uses: &'a [u32],
    target: Target,
}

impl Fusion<'_> {
    /// The instruction in this block that gives an operand to nothing else.
    fn source(&self, operand: Operand) -> Option<&Inst> {
        let word = operand[0];
        let is_sole = word.is_temp() && self.uses[word.index()] == 1 && operand.modifiers().is_empty();
        let inst = self.earlier.get(*self.positions.get(word.index()).filter(|_| is_sole)?)?;
        (inst.defs().first().is_some_and(|def| def.is_same(word)) && inst.options.is_empty()).then_some(inst)
    }

    /// The operation whose result an instruction clamps between 0 and 1, if it can do that itself.
    fn saturable(&self, inst: &Inst) -> Option<&Inst> {
        let is_clamp = inst.op == VMed3F32 && inst.operand(1).is(0) && inst.operand(2).is(1f32.to_bits().into());
        is_clamp
            .then(|| self.source(inst.operand(0)))?
            .filter(|source| matches!(source.op, VAddF32 | VSubF32 | VMulF32 | VFmaF32))
    }

    /// The operands of the source, if that is this operation.
    fn matches(&self, operand: Operand, op: Opcode) -> Option<[Operand; 2]> {
        self.source(operand).filter(|inner| inner.op == op).map(|inner| [inner.operand(0), inner.operand(1)])
    }

    /// Whether an instruction of three operands can take these without copies.
    fn is_encodable(&self, operands: &[Operand]) -> bool {
        let is_literal = |operand: &&Operand| {
            operand
                .as_constant()
                .is_some_and(|bits| matches!(encode(bits, b'b', self.target.generation), Encoded::Literal(_)))
        };
        let is_read = |(index, operand): &(usize, &Operand)| {
            (is_literal(operand) || operand.is_scalar() && operand.as_constant().is_none())
                && !operands[..*index].contains(operand)
        };
        let (literals, reads) =
            (operands.iter().filter(is_literal).count(), operands.iter().enumerate().filter(is_read).count());
        reads <= if self.target.since(Gfx10) { 2 } else { 1 } && literals <= 1
    }

    fn find(&self, inst: &Inst) -> Option<Replacement> {
        if inst.op.operands().len() != 2 || !inst.defs()[0].is_temp() {
            return None;
        }
        let (first, second) = (inst.operand(0), inst.operand(1));
        let orders = [(second, first), (first, second)];
        let orders = &orders[..1 + usize::from(inst.op.is(Traits::COMMUTES))];
        let find = |pattern: fn(&Self, Opcode, &Inst, Operand) -> Option<Replacement>| {
            let found = orders.iter().filter_map(|&(inner, other)| pattern(self, inst.op, self.source(inner)?, other));
            found.into_iter().find(|(op, operands)| !op.is_valu() || self.is_encodable(operands))
        };
        find(Self::special).or_else(|| find(Self::listed)).or_else(|| find(Self::multiply_add))
    }

    fn listed(&self, op: Opcode, inner: &Inst, other: Operand) -> Option<Replacement> {
        let row = FUSIONS.iter().find(|row| (row.0, row.1) == (op, inner.op) && self.target.since(row.3))?;
        let is_shift = usize::from(inner.op == VLshlB32);
        replacement(row.2, &[inner.operand(is_shift), inner.operand(1 - is_shift), other])
    }

    /// There is no multiply-add of 32 bits, but that of 64 bits takes no longer than the product alone.
    fn multiply_add(&self, op: Opcode, inner: &Inst, other: Operand) -> Option<Replacement> {
        let addend = if other.as_constant().is_some() {
            Operand::pair(other, imm(0))
        } else {
            Operand::pair(other, Operand::one(Word::UNDEF))
        };
        // The second word of a pair would need a copy to become the first of another.
        let source =
            self.positions.get(other[0].index()).filter(|_| other[0].is_temp()).and_then(|&at| self.earlier.get(at));
        let is_paired = source.is_some_and(|source| {
            source.defs().iter().any(|def| def.is_same(other[0]) && def.has(crate::mir::Marks::JOINED))
        });
        ((op, inner.op) == (VAddU32, VMulLo) && !is_paired)
            .then(|| replacement(VMadU64, &[inner.operand(0), inner.operand(1), addend]))?
    }

    fn special(&self, op: Opcode, inner: &Inst, other: Operand) -> Option<Replacement> {
        let operand = |index| inner.operand(index);
        let either_way = || [(operand(0), operand(1)), (operand(1), operand(0))];
        match (op, inner.op) {
            (SAddI32, SLshlB32) if self.target.since(Gfx9) => {
                let op = *[SLshl1Add, SLshl2Add, SLshl3Add, SLshl4Add]
                    .get((operand(1).as_constant()? as usize).wrapping_sub(1))?;
                replacement(op, &[operand(0), other])
            }
            (SAndB32, SNotB32) => replacement(SAndn2B32, &[other, operand(0)]),
            (SOrB32, SNotB32) => replacement(SOrn2B32, &[other, operand(0)]),
            (VAndB32, VNotB32) => replacement(VBfi, &[operand(0), imm(0), other]),
            (VAddU32 | VAddCo, VBcnt) if operand(1).is(0) => replacement(VBcnt, &[operand(0), other]),
            (VAddU32 | VAddCo | VSubU32 | VSubCo, VCndmask)
                if operand(0).is(0) && (operand(1).is(1) || operand(1).is(u32::MAX.into())) =>
            {
                let adds = matches!(op, VAddU32 | VAddCo) == operand(1).is(1);
                replacement(if adds { VAddc } else { VSubb }, &[other, imm(0), operand(2)])
            }
            (VOrB32, VLshlB32) => {
                let [down, low] = self.matches(other, VLshrB32)?;
                (operand(0).as_constant()? + down.as_constant()? == 32)
                    .then(|| replacement(VAlignbit, &[operand(1), low, down]))?
            }
            (VOrB32 | VXorB32, VBfi) if operand(1).is(0) => {
                let [left, right] = self.matches(other, VAndB32)?;
                let (_, chosen) = [(left, right), (right, left)].into_iter().find(|pair| pair.0 == operand(0))?;
                replacement(VBfi, &[operand(0), chosen, operand(2)])
            }
            (VXorB32, VAndB32) => either_way().into_iter().find_map(|(difference, mask)| {
                let [left, right] = self.matches(difference, VXorB32)?;
                let (_, chosen) = [(left, right), (right, left)].into_iter().find(|pair| pair.0 == other)?;
                replacement(VBfi, &[mask, chosen, other])
            }),
            // Only in this order does NaN give the lower bound, as the instruction does.
            (VMinF32, VMaxF32) => {
                let number = |bound: Operand| bound.as_constant().map(|bits| f32::from_bits(bits as u32));
                let (value, bound) = either_way().into_iter().find(|pair| pair.1.as_constant().is_some())?;
                (number(bound)? < number(other)?).then(|| replacement(VMed3F32, &[value, bound, other]))?
            }
            (VMinI32, VMaxI32) | (VMaxI32, VMinI32) | (VMinU32, VMaxU32) | (VMaxU32, VMinU32) => {
                let is_signed = matches!(op, VMinI32 | VMaxI32);
                let number = |bound: Operand| {
                    bound.as_constant().map(|bits| if is_signed { i64::from(bits as i32) } else { bits as i64 })
                };
                let (value, bound) = either_way().into_iter().find(|pair| pair.1.as_constant().is_some())?;
                let is_range = (number(bound)? <= number(other)?) == matches!(op, VMinI32 | VMinU32);
                is_range.then(|| replacement(if is_signed { VMed3I32 } else { VMed3U32 }, &[value, bound, other]))?
            }
            _ => None,
        }
    }
}
