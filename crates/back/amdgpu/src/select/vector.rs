//! Vectors and aggregates, which are only put together and taken apart.

use ir::{Op, Result, Type, Value, bail};

use super::Selector;
use super::arithmetic::Shift;
use crate::Generation;
use crate::mir::Opcode::*;
use crate::mir::{Kind, Operand, Word, Words, imm};

impl Selector<'_> {
    /// A value as a member or an argument holds it: a boolean is 0 or 1.
    pub(super) fn stored_words(&mut self, value: Value) -> Words {
        if self.func.ty(value) == Type::BOOL {
            Words::from_slice(&self.extended(value, false))
        } else {
            self.words(value)
        }
    }

    /// Undoes [`Selector::stored_words`].
    pub(super) fn restore(&mut self, words: Words, ty: Type) -> Words {
        if ty == Type::BOOL { Words::from_slice(&self.mask_from_bit(Operand::of(&words))) } else { words }
    }

    /// The constant with these bits in every lane.
    pub(super) fn splat(&self, ty: Type, bits: u64) -> Words {
        let mut words = Words::from_elem(Word::constant(0), self.stored_word_count(ty));
        let width = self.scalar_bits(ty) as usize;
        for lane in (0..ty.lanes().into()).take_while(|_| bits != 0) {
            let start: usize = lane * width;
            let shifted = u128::from(bits) << (start % 32);
            for (index, word) in words[start / 32..].iter_mut().take(3).enumerate() {
                word.value |= (shifted >> (32 * index)) as u32;
            }
        }
        words
    }

    pub(super) fn compose(&mut self, whole: Value) -> Words {
        let (func, ty) = (self.func, self.func.ty(whole));
        let width = self.scalar_bits(ty);
        let mut words = Words::new();
        if !ty.is_vector() || width.is_multiple_of(32) {
            func.args(whole).iter().for_each(|&member| words.extend(self.stored_words(member)));
            words.truncate(self.stored_word_count(ty));
            return words;
        }
        let mut pieces: Vec<Vec<(Operand, u32, u32)>> = vec![Vec::new(); self.stored_word_count(ty)];
        for (lane, &member) in (0..).zip(func.args(whole)) {
            let (member, mut done) = (self.stored_words(member), 0);
            while done < width && member[0].kind != Kind::Undef {
                let position: u32 = lane * width + done;
                let size = (width - done).min(32 - position % 32).min(32 - done % 32);
                let piece = self.shift(Shift::Right, Operand::one(member[done as usize / 32]), imm(done % 32));
                pieces[position as usize / 32].push((piece, position % 32, size));
                done += size;
            }
        }
        let word =
            |(index, pieces): (usize, &Vec<_>)| self.intact_word(whole, index).unwrap_or_else(|| self.pack(pieces))[0];
        pieces.iter().enumerate().map(word).collect()
    }

    /// The word of another vector whose lanes, in their order, make up a word of this one.
    fn intact_word(&mut self, whole: Value, index: usize) -> Option<Operand> {
        let width = self.scalar_bits(self.func.ty(whole));
        let lanes = self.func.args(whole).chunks((32 / width).max(1) as usize).nth(index)?;
        let (word, _) = self.lane_source(lanes[0])?;
        (0..).zip(lanes).all(|(at, &lane)| self.lane_source(lane) == Some((word, at * width))).then_some(word)
    }

    /// Joins pieces, each with its offset and width, in rising order.
    fn pack(&mut self, pieces: &[(Operand, u32, u32)]) -> Operand {
        let is_dirty = |&(piece, _, size): &(Operand, u32, u32)| self.bits_of(piece) > size;
        match *pieces {
            [(low, 0, 16), (high, 16, 16)] if is_dirty(&pieces[0]) && self.target.since(Generation::Gfx9) => {
                let is_scalar = low.is_scalar() && high.is_scalar();
                return if is_scalar {
                    self.op(SPackLl, &[low, high])
                } else {
                    self.op(VPerm, &[high, low, imm(0x0504_0100)])
                };
            }
            [(a, 0, 8), (b, 8, 8), (c, 16, 8), (d, 24, 8)]
                if pieces[..3].iter().any(is_dirty)
                    && pieces.iter().any(|piece| !piece.0.is_scalar())
                    && self.target.since(Generation::Gfx9) =>
            {
                let [low, high] = [(a, b), (c, d)].map(|(low, high)| self.op(VPerm, &[high, low, imm(0x0c0c_0400)]));
                return self.op(VLshlOr, &[high, imm(16), low]);
            }
            _ => {}
        }
        pieces.iter().enumerate().fold(Operand::one(Word::UNDEF), |packed, (index, &(piece, offset, size))| {
            let piece = if index + 1 < pieces.len() { self.field(piece, 0, size, false) } else { piece };
            let piece = self.shift(Shift::Left, piece, imm(offset));
            if index == 0 { piece } else { self.or(packed, piece) }
        })
    }

    /// The word that holds a narrow lane of a vector, with the lane's offset in it.
    pub(super) fn lane_source(&mut self, value: Value) -> Option<(Operand, u32)> {
        let func = self.func;
        let width = func.ty(value).bits();
        if func.op(value) != Op::ExtractElement || !matches!(width, 8 | 16) {
            return None;
        }
        let position = u32::try_from(func.as_bits(func.arg(value, 1))?).ok()?.checked_mul(width)?;
        let word = *self.words(func.arg(value, 0)).get(position as usize / 32)?;
        Some((Operand::one(word), position % 32))
    }

    pub(super) fn extract(&mut self, inst: Value) -> Result<Words> {
        let (func, ty) = (self.func, self.func.ty(inst));
        let whole = func.arg(inst, 0);
        let start = match func.op(inst) {
            Op::ExtractValue(index) => {
                let size = |index| self.stored_word_count(self.module.types.member(func.ty(whole), index).0);
                32 * (0..index.into()).map(size).sum::<usize>()
            }
            _ => match func.as_bits(func.arg(inst, 1)) {
                Some(lane) if lane < func.ty(whole).lanes().into() => lane as usize * self.scalar_bits(ty) as usize,
                Some(_) => return Ok(Words::from_elem(Word::UNDEF, self.word_count(ty))),
                None => bail!(self.span, "AMDGPU cannot index this vector"),
            },
        };
        let source = self.words(whole);
        let (first, offset) = (start / 32, start as u32 % 32);
        let straddles = offset + self.scalar_bits(ty) > 32;
        let count = self.stored_word_count(ty);
        let part = |index: usize| match source.get(index + 1) {
            Some(&next) if offset > 0 && straddles => {
                self.op(VAlignbit, &[Operand::one(next), Operand::one(source[index]), imm(offset)])[0]
            }
            _ => self.shift(Shift::Right, Operand::one(source[index]), imm(offset))[0],
        };
        let words = (first..first + count).map(part).collect();
        Ok(self.restore(words, ty))
    }
}
