//! On gfx90a and gfx942, makes one packed instruction of two `float` operations.
//!
//! A packed operand is an aligned pair of registers, so this starts from the pairs that wide loads and
//! stores ask for anyway, and grows along their results. A value joins one pair at most, which needs no copies.

use smallvec::SmallVec;

use crate::Features;
use crate::mir::Opcode::{self, *};
use crate::mir::{Encoded, Function, Inst, Marks, Operand, Word, encode, groups};

/// How many instructions back a partner is looked for.
const WINDOW: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mate {
    Free,
    /// It is the low half, below this temporary.
    Below(u32),
    /// It is a high half, or its neighbour is no temporary.
    Taken,
}

/// An instruction as one lane of a packed one.
#[derive(Clone)]
struct Lane {
    op: Opcode,
    /// The result, then the operands.
    words: SmallVec<[Word; 4]>,
}

pub(crate) fn pack_floats(func: &mut Function) {
    if !func.target.has(Features::CDNA2) {
        return;
    }
    let mut mates = func.table(Mate::Free);
    func.insts().for_each(|inst| note_pairs(inst, &mut mates));
    for block in &mut func.blocks {
        let mut out: Vec<Inst> = Vec::with_capacity(block.insts.len());
        for inst in block.insts.drain(..) {
            match find_partner(&out, &inst, &mates) {
                Some((index, packed)) => {
                    note_pairs(&packed, &mut mates);
                    out.remove(index);
                    out.push(packed);
                }
                None => out.push(inst),
            }
        }
        block.insts = out;
    }
}

fn note_pairs(inst: &Inst, mates: &mut [Mate]) {
    for pair in groups(&inst.words).flat_map(|group| group.chunks_exact(2)) {
        let is_free = |word: &Word| word.is_temp() && mates[word.index()] == Mate::Free;
        if pair.iter().all(is_free) && pair[0].kind == pair[1].kind {
            mates[pair[0].index()] = Mate::Below(pair[1].value);
        }
        for word in pair.iter().filter(|word| word.is_temp()) {
            if mates[word.index()] == Mate::Free {
                mates[word.index()] = Mate::Taken;
            }
        }
    }
}

fn lane(inst: &Inst) -> Option<Lane> {
    let op = match inst.op {
        _ if !inst.options.is_empty() || inst.args().iter().any(|arg| arg.has(Marks::ABSOLUTE)) => return None,
        VSubF32 if inst.args()[1].as_constant().is_some() => return None,
        VAddF32 | VSubF32 => VPkAddF32,
        VMulF32 => VPkMulF32,
        VFmaF32 => VPkFmaF32,
        _ => return None,
    };
    let mut words = SmallVec::<[Word; 4]>::from_slice(&inst.words);
    if inst.op == VSubF32 {
        words[2].marks.toggle(Marks::NEGATE);
    }
    Some(Lane { op, words })
}

/// An earlier instruction that can move down to this one, and what the two become.
fn find_partner(earlier: &[Inst], inst: &Inst, mates: &[Mate]) -> Option<(usize, Inst)> {
    let own = lane(inst)?;
    let mut exchanged = own.clone();
    exchanged.words.swap(1, 2);
    let reachable = earlier.iter().enumerate().rev().take(WINDOW);
    reachable.take_while(|(_, other)| !other.has_effect() || other.memory().is_some()).find_map(|(index, other)| {
        let other = lane(other).filter(|other| other.op == own.op)?;
        let orders = [(&other, &own), (&own, &other), (&other, &exchanged), (&exchanged, &other)];
        let (low, high) = orders.into_iter().find(|(low, high)| pays(low, high, mates))?;
        let mut passed = earlier[index + 1..].iter().chain([inst]).flat_map(Inst::args);
        (!passed.any(|arg| arg.is_same(other.words[0]))).then(|| (index, packed(low, high, inst)))
    })
}

fn pays(low: &Lane, high: &Lane, mates: &[Mate]) -> bool {
    let is_mated =
        |low: Word, high: Word| low.is_temp() && high.is_temp() && mates[low.index()] == Mate::Below(high.value);
    let is_free = |word: Word| word.is_vgpr() && word.is_temp() && mates[word.index()] == Mate::Free;
    // A packed instruction holds no literal, and neither does `v_fma_f32`.
    let is_literal = |word: Word| {
        let encoding = word.as_constant().map(|bits| encode(bits.into(), b'f', crate::Generation::Gfx9));
        low.op != VPkFmaF32 && matches!(encoding, Some(Encoded::Literal(_)))
    };
    let pairs = || low.words.iter().copied().zip(high.words.iter().copied());
    let fits = |(low, high): (Word, Word)| {
        low.has(Marks::NEGATE) == high.has(Marks::NEGATE)
            && if low.is_same(high) { !is_literal(low) } else { is_mated(low, high) || is_free(low) && is_free(high) }
    };
    pairs().any(|(low, high)| is_mated(low, high)) && pairs().all(fits)
}

fn packed(low: &Lane, high: &Lane, model: &Inst) -> Inst {
    let operand = |(&low, &high): (&Word, &Word)| {
        if low.is_same(high) { Operand::of(&[high]) } else { Operand::of(&[low.plain(), high]) }
    };
    let inst = Inst::new(low.op, model.span).def(&[low.words[0], high.words[0]]);
    low.words.iter().zip(&high.words).skip(1).map(operand).fold(inst, |inst, operand| inst.arg(&operand))
}
