//! Makes every operand one that its instruction can encode.
//!
//! A vector instruction reads few scalars: one before gfx10, two since, a literal included. Before
//! gfx10 only the first operand of a short encoding can be a literal. Afterwards no temporary is asked
//! to be in two places by one instruction, and the operands of phis are temporaries of their bank.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::mir::Opcode::{self, *};
use crate::mir::{
    Bank, BlockId, Detail, Encoded, Format, Function, Inst, Kind, Marks, Operand, Options, Traits, Word, Words,
};
use crate::mir::{constant_of, encode, groups, groups_mut};
use crate::{Features, Generation};

/// A copy in a VGPR serves again within this many instructions.
const REACH: usize = 48;

struct Legalizer<'f> {
    func: &'f mut Function,
    block: BlockId,
    out: Vec<Inst>,
    span: ir::Span,
    /// By a word, and what tells the operand that it is part of: a copy, with its block and position.
    copies: FxHashMap<(u64, u64), (Word, BlockId, usize)>,
    /// The block that defines each temporary that selection made.
    homes: Vec<u32>,
    /// How many more copies in VGPRs can be made before the current loop, and cost no occupancy.
    spare_vgprs: u32,
    /// The constants that the last branch made for phis: each value, its copy, and what the phi gets on another edge.
    phi_constants: VecDeque<(Word, Word, Word)>,
}

pub(crate) fn legalize(func: &mut Function) {
    let (spare_vgprs, homes, copies) = (spare_vgprs(func), func.table(u32::MAX), FxHashMap::default());
    let mut legalizer = Legalizer {
        func,
        block: 0,
        out: Vec::new(),
        span: ir::Span::NONE,
        copies,
        homes,
        spare_vgprs,
        phi_constants: VecDeque::new(),
    };
    for block in 0..legalizer.func.blocks.len() {
        legalizer.block = block;
        if legalizer.func.blocks[block].flow.depth == 0 {
            legalizer.spare_vgprs = spare_vgprs;
        }
        let mut insts = std::mem::take(&mut legalizer.func.blocks[block].insts);
        legalizer.out.reserve(insts.len() + insts.len() / 4);
        for mut inst in insts.drain(..) {
            legalizer.span = inst.span;
            if !inst.is_phi() {
                legalizer.operands(&mut inst);
            }
            for def in inst.defs().iter().filter(|def| def.is_temp()) {
                legalizer.homes[def.index()] = block as u32;
            }
            legalizer.out.push(inst);
        }
        legalizer.func.blocks[block].insts = std::mem::take(&mut legalizer.out);
        legalizer.phi_operands();
    }
}

fn spare_vgprs(func: &mut Function) -> u32 {
    if func.blocks.iter().all(|block| block.flow.depth == 0) {
        return 0;
    }
    let peak = crate::allocate::Liveness::new(func, Bank::Vector).peak;
    func.comfortable_vgprs(peak).saturating_sub(peak + 4).min(2 + peak / 8)
}

/// The operation that takes its first two operands the other way round.
fn exchanged(inst: &Inst) -> Option<(Opcode, Detail)> {
    let reversed =
        [(VSubU32, VSubrevU32), (VSubCo, VSubrevCo), (VSubb, VSubbrev), (VSubF32, VSubrevF32), (VSubF16, VSubrevF16)];
    match inst.detail {
        Detail::Int(predicate) => Some((inst.op, Detail::Int(predicate.swapped()))),
        Detail::Float(predicate) => Some((inst.op, Detail::Float(predicate.swapped()))),
        _ if inst.op.is(Traits::COMMUTES) => Some((inst.op, inst.detail)),
        _ => reversed.iter().find(|pair| pair.0 == inst.op).map(|pair| (pair.1, inst.detail)),
    }
}

impl Legalizer<'_> {
    fn operands(&mut self, inst: &mut Inst) {
        match inst.op.format() {
            Format::Salu => self.scalar_operands(inst),
            Format::Vop1 | Format::Vop2 | Format::Vop3 | Format::Vopc => self.vector_operands(inst),
            _ => {
                for group in groups_mut(inst.args_mut()).filter(|group| group[0].kind != Kind::Off) {
                    if group[0].has(Marks::VECTOR | Marks::SCALAR) {
                        self.bring(group, if group[0].has(Marks::VECTOR) { Bank::Vector } else { Bank::Scalar });
                    }
                }
            }
        }
        if inst.op.is_long_shift() && inst.args()[0].is_vgpr() && self.func.target.has(Features::LAST_VGPR_SHIFT_BUG) {
            // As the low half of a pair, the amount is never in the last VGPR. `lower_copies` drops the other half.
            let padding = self.emit(Bank::Vector, Word::UNDEF);
            inst.words.insert(usize::from(inst.def_count) + 1, padding.with(Marks::JOINED));
        }
        if inst.args().iter().any(|word| word.has(Marks::JOINED | Marks::FIXED)) || inst.options.contains(Options::TIED)
        {
            self.separate(inst);
        }
    }

    fn emit(&mut self, bank: Bank, source: Word) -> Word {
        let result = self.func.temp(bank);
        let op = match (source.kind, bank) {
            (Kind::Undef, _) => Undefined,
            _ if source.is_in(bank) => Move,
            (_, Bank::Vector) => VMovB32,
            (Kind::Vgpr, Bank::Scalar) => VReadFirstLane,
            _ => SMovB32,
        };
        let inst = Inst::new(op, self.span).def(&[result]);
        self.out.push(if op == Undefined { inst } else { inst.arg(&[source.plain()]) });
        result
    }

    /// Brings each word of an operand to a register of the bank.
    fn bring(&mut self, group: &mut [Word], bank: Bank) {
        let identity = group.iter().fold(bank as u64, |hash, word| {
            (hash.rotate_left(23) ^ word.plain().key()).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        });
        let (is_lone, is_whole) = (group.len() == 1, group.iter().all(|word| !word.is_in(bank) && !word.is_vgpr()));
        // A long-lived word that is only extended here would have to move to its new neighbour, and back.
        let is_extended = group.len() == 2 && group[1].kind == Kind::Constant;
        for (index, word) in group.iter_mut().enumerate() {
            let is_distant = is_extended
                && word.is_temp()
                && self.homes.get(word.index()).is_some_and(|&home| home as usize != self.block);
            if word.is_in(bank) && !is_distant || word.kind == Kind::Physical && bank == Bank::Scalar && word.reg < 128
            {
                continue;
            }
            let copy = if word.has(Marks::FIXED) || word.kind == Kind::Undef {
                self.emit(bank, *word)
            } else {
                self.shared_copy(*word, bank, if is_lone { bank as u64 } else { identity ^ index as u64 }, is_whole)
            };
            word.set(copy);
        }
    }

    /// A copy that other uses of the word, in the same `role`, may share. It is made before the loop if that is cheap.
    fn shared_copy(&mut self, word: Word, bank: Bank, role: u64, may_hoist: bool) -> Word {
        const EVERYWHERE: usize = usize::MAX;
        let key = (word.plain().key(), role);
        if let Some(&(copy, block, position)) = self.copies.get(&key) {
            if position == EVERYWHERE
                && self.block < self.func.blocks[block].flow.end
                && (bank == Bank::Scalar || self.block <= self.func.blocks[block + 1].flow.latch)
            {
                return copy;
            } else if block == self.block && self.out.len() - position < REACH {
                self.copies.insert(key, (copy, block, self.out.len()));
                return copy;
            }
        }
        let copy = self.emit(bank, word);
        let is_free = bank == Bank::Scalar && word.kind == Kind::Constant && may_hoist;
        let is_invariant = |&header: &BlockId| {
            word.kind == Kind::Constant
                || word.kind == Kind::Sgpr && self.homes.get(word.index()).is_some_and(|&home| (home as usize) < header)
        };
        let pays = is_free || may_hoist && bank == Bank::Vector && self.spare_vgprs > 0;
        let entry = match self.func.blocks[self.block].flow.header.filter(|header| pays && is_invariant(header)) {
            Some(header) => {
                self.spare_vgprs -= u32::from(!is_free);
                let insts = &mut self.func.blocks[header - 1].insts;
                insts.splice(insts.len() - 1..insts.len() - 1, self.out.pop());
                (copy, header - 1, EVERYWHERE)
            }
            None => (copy, self.block, if is_free { EVERYWHERE } else { self.out.len() }),
        };
        self.copies.insert(key, entry);
        copy
    }

    fn encoding(&self, group: &[Word], letter: u8) -> Option<Encoded> {
        let letter = match (letter, group.len()) {
            (b'm', 2) => b'q',
            (b'P', 2) => b'p',
            _ => letter,
        };
        constant_of(group).map(|bits| encode(bits, letter, self.func.target.generation))
    }

    fn scalar_operands(&mut self, inst: &mut Inst) {
        let (mut literal, letters) = (None, inst.op.operands());
        for (group, &letter) in groups_mut(inst.args_mut()).zip(letters) {
            match self.encoding(group, letter) {
                Some(Encoded::Literal(bits)) if *literal.get_or_insert(bits) == bits => {}
                Some(Encoded::Integer(_) | Encoded::Float(_)) => {}
                _ if group[0].kind == Kind::Physical && group[group.len() - 1].kind == Kind::Physical => {}
                _ => self.bring(group, Bank::Scalar),
            }
        }
    }

    fn vector_operands(&mut self, inst: &mut Inst) {
        // These read only the low bits of their count, and from gfx11 on its literal has room for no more than 16.
        if matches!(inst.op, VAlignbit | VAlignbyte)
            && let Some(count) = constant_of(inst.group(2))
        {
            let kept = if inst.op == VAlignbit { 31 } else { 3 };
            inst.args_mut()[2].set(Word::constant(count as u32 & kept));
        }
        let is_vector = |inst: &Inst, index: usize| inst.group(index).iter().any(|word| word.is_vgpr());
        let has_short_form = matches!(inst.op.format(), Format::Vop2 | Format::Vopc);
        let is_constant = |inst: &Inst, index: usize| constant_of(inst.group(index)).is_some();
        if has_short_form
            && !is_vector(inst, 1)
            && (is_vector(inst, 0) || is_constant(inst, 1) && !is_constant(inst, 0))
            && let Some((op, detail)) = exchanged(inst)
        {
            let mut operands: SmallVec<[Operand; 3]> = groups(inst.args()).map(Operand::of).collect();
            operands.swap(0, 1);
            inst.rewrite(op, &operands);
            inst.detail = detail;
        }
        let is_new = self.func.target.since(Generation::Gfx10);
        let is_short =
            (inst.op.format() == Format::Vop1 || has_short_form && is_vector(inst, 1)) && !inst.has_modifiers();
        let mut room: u32 = if is_new && !inst.op.is_long_shift() { 2 } else { 1 };
        let (op, mut read, mut literal) = (inst.op, SmallVec::<[Operand; 3]>::new(), None);
        let mut operands: SmallVec<[(&mut [Word], u8, usize); 4]> = SmallVec::new();
        operands.extend(
            groups_mut(inst.args_mut())
                .zip(op.operands())
                .zip(0..)
                .map(|((group, &letter), index)| (group, letter, index)),
        );
        // Masks have no choice, so they come first.
        if operands.last().is_some_and(|last| last.1 == b'm') {
            operands.rotate_right(1);
        }
        for (group, letter, index) in operands {
            let encoding = self.encoding(group, letter);
            let value = Operand::of(group).with_modifiers(Marks::empty());
            let is_inline = matches!(encoding, Some(Encoded::Integer(_) | Encoded::Float(_)));
            match encoding {
                _ if letter == b'v' || letter != b's' && !value.is_scalar() => self.bring(group, Bank::Vector),
                _ if is_inline && letter != b'm' => {}
                Some(Encoded::Literal(bits)) if literal == Some(bits) && is_new && letter != b'm' => {}
                Some(Encoded::Literal(bits))
                    if literal.is_none()
                        && room > 0
                        && (is_new || is_short && index == 0)
                        && !matches!(letter, b'm' | b's') =>
                {
                    (literal, room) = (Some(bits), room - 1);
                }
                _ if read.contains(&value) && letter != b'm' => self.bring(group, Bank::Scalar),
                _ if room > 0 || letter == b's' => {
                    room = room.saturating_sub(1);
                    read.extend((letter != b'm').then_some(value));
                    self.bring(group, Bank::Scalar);
                }
                _ => self.bring(group, Bank::Vector),
            }
        }
    }

    /// Copies the temporaries that one instruction needs in two places, or overwrites.
    fn separate(&mut self, inst: &mut Inst) {
        let copies_fixed = !inst.op.is_valu();
        let tied = inst.options.contains(Options::TIED).then(|| groups(inst.args()).count() - 1);
        let mut placed: SmallVec<[Word; 16]> = SmallVec::new();
        // Each operand of several words as it was, and as it became. One that comes again must take the same
        // registers, since it was counted as one read of the constant bus.
        let mut earlier: SmallVec<[(Words, Words); 3]> = SmallVec::new();
        for (index, group) in groups_mut(inst.args_mut()).enumerate() {
            let is_overwritten = tied == Some(index) || copies_fixed && group[0].has(Marks::FIXED);
            if !is_overwritten && group.len() == 1 {
                continue;
            }
            let is_same = |other: &Words| {
                other.len() == group.len() && other.iter().zip(&*group).all(|(one, word)| one.is_same(*word))
            };
            if !is_overwritten && let Some((_, became)) = earlier.iter().find(|(was, _)| is_same(was)) {
                for (word, &shared) in group.iter_mut().zip(became) {
                    word.set(shared);
                }
                continue;
            }
            let was = Words::from_slice(group);
            for word in group.iter_mut() {
                if let Some(bank) =
                    word.bank().filter(|_| is_overwritten || placed.iter().any(|other| other.is_same(*word)))
                {
                    word.set(self.emit(bank, *word));
                }
                placed.extend((!is_overwritten).then_some(*word));
            }
            if !is_overwritten {
                earlier.push((was, Words::from_slice(group)));
            }
        }
    }

    fn phi_operands(&mut self) {
        let mut made_before = std::mem::take(&mut self.phi_constants);
        let Some(join) = self.func.join_after(self.block) else { return };
        let follows_branch = matches!(self.func.blocks[self.block].preds[..], [from]
            if from + 1 == self.block && self.block < self.func.blocks[from].flow.end);
        let edge = self.func.blocks[join].edge_from(self.block);
        for index in 0..self.func.blocks[join].phi_count() {
            let phi = &self.func.blocks[join].insts[index];
            let (bank, word) = (phi.defs()[0].bank().expect("a phi gives a temporary"), phi.args()[edge]);
            if phi.op == Phi && !word.is_in(bank) && word.kind != Kind::Undef {
                self.span = phi.span.or(self.span);
                // A loop's sum often starts with the constant that the branch around the loop has just made for its result.
                let other = phi.args()[phi.args().len() - 1];
                let is_twin =
                    |made: &(Word, Word, Word)| made.0.is_same(word) && made.1.is_in(bank) && made.2.is_same(other);
                let twin = made_before
                    .iter()
                    .take(64)
                    .position(is_twin)
                    .filter(|_| follows_branch)
                    .and_then(|index| Some(made_before.remove(index)?.1));
                let copy = twin.unwrap_or_else(|| self.emit(bank, word));
                self.phi_constants.push_back((word, copy, other));
                self.func.blocks[join].insts[index].args_mut()[edge].set(copy);
            }
        }
        let block = &mut self.func.blocks[self.block];
        let end = block.end_of_body();
        block.insts.splice(end..end, self.out.drain(..));
    }
}
