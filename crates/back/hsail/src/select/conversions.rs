//! Conversions between numbers, and between the addresses of segments.

use ir::{AddressSpace, CastOp, Function, Op, Type, Value, bit_mask, sign_extend};

use super::Selector;
use super::operands::{Held, Typed, U32};
use crate::machine::Operand;
use crate::opcodes::Opcode;

/// The load, parameter or call that a narrow value comes from, or else the value itself.
pub(super) fn loaded_as(func: &Function, value: Value) -> Value {
    if func.op(value) == Op::ExtractElement { func.arg(value, 0) } else { value }
}

/// Whether it is a pointer into a segment in which the device chooses the null address.
pub(super) fn has_own_null(ty: Type) -> bool {
    matches!(ty, Type::Ptr(AddressSpace::Local | AddressSpace::Private))
}

impl Selector<'_, '_> {
    pub(super) fn cast(&mut self, inst: Value, op: CastOp) -> Operand {
        let value = self.func.arg(inst, 0);
        let (from, to, source) = (self.func.ty(value), self.func.ty(inst), self.operand(value));
        let letter = if matches!(op, CastOp::SExt | CastOp::SiToFp | CastOp::FpToSi) { 's' } else { 'u' };
        match (op, source) {
            (CastOp::AddrSpaceCast, _) => self.change_segment(source, from, to),
            (CastOp::Bitcast, Operand::Immediate(bits, _)) => Operand::Immediate(bits, to),
            (CastOp::Bitcast, _) => source,
            (CastOp::Trunc, Operand::Immediate(bits, _)) => Operand::Immediate(bits & bit_mask(to.bits()), to),
            (CastOp::PtrToInt, _) if has_own_null(from) => self.address_to_bits(source, from),
            (CastOp::IntToPtr, _) if has_own_null(to) => self.bits_to_address(source, to),
            (CastOp::Trunc | CastOp::PtrToInt | CastOp::IntToPtr, _) => {
                self.resize(source, self.width(from), self.width(to))
            }
            (CastOp::ZExt | CastOp::SExt, _) => self.extend(value, source, Typed(letter, self.width(to))),
            _ => self.convert(Opcode::Cvt, self.typed(letter, to), self.typed(letter, from), source),
        }
    }

    fn extend(&mut self, value: Value, source: Operand, to: Typed) -> Operand {
        let (bits, is_signed) = (self.func.ty(value).bits(), to.0 == 's');
        if let Operand::Immediate(constant, _) = source {
            let wide = if is_signed { sign_extend(constant, bits) as u64 } else { constant & bit_mask(bits) };
            return Operand::Immediate(wide & bit_mask(to.1), Type::Int(to.1 as u16));
        }
        if bits != 1 && bits != self.scope.stored_bits(self.func.ty(value)) {
            let source = self.resize(source, self.width(self.func.ty(value)), to.1);
            return self.compute(Opcode::BitExtract, to, &[source, Operand::u32(0), Operand::u32(bits.into())]);
        }
        // A load fills the rest of its register.
        let origin = loaded_as(self.func, value);
        let is_loaded = matches!(self.func.op(origin), Op::Load(_) | Op::Param(_) | Op::Call(_));
        let filled =
            if is_loaded && bits > 1 && self.sign_extended.contains(origin) == is_signed { bits.max(32) } else { bits };
        match filled {
            _ if filled == to.1 => source,
            1 => self.convert(Opcode::Cvt, to, Typed('b', 1), source),
            _ => self.convert(Opcode::Cvt, to, Typed(to.0, filled), source),
        }
    }

    /// In memory and as an integer null must be 0, so that zeroed bytes hold null pointers. Other addresses are counted
    /// from the 64 KiB boundary below the null one, which keeps their alignment and their distances.
    pub(super) fn address_to_bits(&mut self, address: Operand, ty: Type) -> Operand {
        let (null, origin) = self.null_and_origin(ty);
        let distance = self.compute(Opcode::Sub, U32, &[address, origin]);
        self.replace_null(address, [null, Operand::u32(0)], distance)
    }

    pub(super) fn bits_to_address(&mut self, bits: Operand, ty: Type) -> Operand {
        let (null, origin) = self.null_and_origin(ty);
        let address = self.compute(Opcode::Add, U32, &[bits, origin]);
        self.replace_null(bits, [Operand::u32(0), null], address)
    }

    fn null_and_origin(&mut self, ty: Type) -> (Operand, Operand) {
        let null = self.materialize(&Held::Scalar(Operand::Immediate(0, ty)), ty);
        (null, self.compute(Opcode::And, Typed('b', 32), &[null, Operand::u32(0xffff_0000)]))
    }

    fn replace_null(&mut self, source: Operand, [old_null, new_null]: [Operand; 2], otherwise: Operand) -> Operand {
        let is_null = self.produce(Opcode::Cmp, "_eq_b1_u32".into(), 1, &[source, old_null]);
        self.compute(Opcode::Cmov, Typed('b', 32), &[is_null, new_null, otherwise])
    }

    /// Between 32 and 64 bits, without sign.
    pub(super) fn resize(&mut self, source: Operand, from: u32, to: u32) -> Operand {
        match source {
            Operand::Immediate(bits, _) => Operand::Immediate(bits & bit_mask(to), Type::Int(to as u16)),
            _ if from == to => source,
            _ => self.convert(Opcode::Cvt, Typed('u', to), Typed('u', from), source),
        }
    }

    pub(super) fn lowest_bit(&mut self, word: Operand) -> Operand {
        let bit = self.compute(Opcode::And, Typed('b', 32), &[word, Operand::u32(1)]);
        self.convert(Opcode::Cvt, Typed('b', 1), U32, bit)
    }

    pub(super) fn narrow_pointer(&mut self, inst: Value) -> Operand {
        let (pointer, to) = (self.func.arg(inst, 0), self.func.ty(inst));
        let (from, flat) = (self.func.ty(pointer), self.operand(pointer));
        let segment = self.scope.segment(to.address_space().expect("the result is a pointer"));
        let is_inside = self.produce(Opcode::SegmentP, format!("{segment}_b1_u{}", self.width(from)), 1, &[flat]);
        let (narrowed, null) =
            (self.change_segment(flat, from, to), self.materialize(&Held::Scalar(Operand::Immediate(0, to)), to));
        self.compute(Opcode::Cmov, Typed('b', self.width(to)), &[is_inside, narrowed, null])
    }

    /// Global addresses are flat ones already, and constants are global in a module that converts theirs.
    fn change_segment(&mut self, mut address: Operand, from: Type, to: Type) -> Operand {
        let flat = Typed('u', self.width(Type::Ptr(AddressSpace::Generic)));
        if let Type::Ptr(space @ (AddressSpace::Local | AddressSpace::Private)) = from {
            address =
                self.produce(Opcode::Stof, format!("{}{flat}_u32", self.scope.segment(space)), flat.1, &[address]);
        }
        if let Type::Ptr(space @ (AddressSpace::Local | AddressSpace::Private)) = to {
            address = self.produce(Opcode::Ftos, format!("{}_u32{flat}", self.scope.segment(space)), 32, &[address]);
        }
        address
    }
}
