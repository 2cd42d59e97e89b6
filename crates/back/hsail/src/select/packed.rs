//! Vectors of odd lanes in an array or struct that is passed, where they have only the room of their bits.

use ir::{Result, Type};

use super::Selector;
use super::memory::Place;
use super::operands::{Held, Typed, U32, member};
use crate::machine::Operand;
use crate::opcodes::Opcode;

pub(super) fn is_packed(ty: Type) -> bool {
    ty.is_vector() && matches!(ty.bits(), 1..64) && !matches!(ty.bits(), 8 | 16 | 32)
}

/// Operands that each hold `bits` of one long number, in registers of `width` bits.
#[derive(Clone, Copy)]
struct Digits {
    bits: u32,
    width: u32,
}

const BYTES: Digits = Digits { bits: 8, width: 32 };

impl Selector<'_, '_> {
    pub(super) fn load_packed(&mut self, place: Place, ty: Type) -> Result<Held> {
        let mut bytes = Vec::new();
        for offset in 0..self.scope.module.types.store_size(ty) {
            let byte = self.load(place.plus(offset), Type::I8, false)?;
            bytes.push(self.materialize(&byte, Type::I8));
        }
        let lanes = self.regroup(&bytes, BYTES, self.lane_digits(ty), ty);
        let hold = |lane| Held::Scalar(if ty.bits() == 1 { self.lowest_bit(lane) } else { lane });
        Ok(Held::Members(lanes.into_iter().map(hold).collect()))
    }

    pub(super) fn store_packed(&mut self, place: Place, ty: Type, value: &Held) -> Result {
        let lane = |index: u16| {
            let lane = self.materialize(&member(value, ty.scalar(), index.into()), ty.scalar());
            if ty.bits() == 1 { self.convert(Opcode::Cvt, U32, Typed('b', 1), lane) } else { lane }
        };
        let lanes: Vec<Operand> = (0..ty.lanes()).map(lane).collect();
        let bytes = self.regroup(&lanes, self.lane_digits(ty), BYTES, ty);
        (0..).zip(bytes).try_for_each(|(offset, byte)| self.store(place.plus(offset), Type::I8, &Held::Scalar(byte)))
    }

    fn lane_digits(&self, ty: Type) -> Digits {
        Digits { bits: ty.bits(), width: self.width(ty.scalar()).max(32) }
    }

    /// The bits of a vector of type `ty`, in digits of another size.
    fn regroup(&mut self, sources: &[Operand], from: Digits, to: Digits, ty: Type) -> Vec<Operand> {
        let (mut results, mut done, total) = (Vec::new(), 0, ty.bits() * u32::from(ty.lanes()));
        while done < total {
            let (start, shift) = (done % from.bits, done % to.bits);
            let count = (from.bits - start).min(to.bits - shift);
            let field = [sources[(done / from.bits) as usize], Operand::u32(start.into()), Operand::u32(count.into())];
            let field = self.compute(Opcode::BitExtract, Typed('u', from.width), &field);
            let mut digit = self.resize(field, from.width, to.width);
            if let Some(lower) = results.pop_if(|_| shift > 0) {
                let upper = self.compute(Opcode::Shl, Typed('u', to.width), &[digit, Operand::u32(shift.into())]);
                digit = self.compute(Opcode::Or, Typed('b', to.width), &[lower, upper]);
            }
            results.push(digit);
            done += count;
        }
        results
    }
}
