//! Cuts loads and stores to what a target can do in one access. Atomics stay whole.
//!
//! A vector access that remains has a power of two of bytes, or lanes of at least 32 bits.

use ir::{Access, Builder, Module, Op, Operands, Result, Rewrite, Type, Types, Value};

use super::AccessLimit;
use crate::util::{extract_bits, from_bits, join_bits, to_bits};

/// `limit` gives the most bytes of one access, by address space and alignment. Needs the aggregates lowered.
pub fn split_accesses(module: &mut Module, limit: AccessLimit<'_>) -> Result {
    module.try_edit_all(|func, module| {
        func.rewrite(|builder, inst| {
            let (Op::Load(access) | Op::Store(access), Some(pointer)) =
                (builder.op(inst), builder.accessed_pointer(inst))
            else {
                return Rewrite::Keep;
            };
            let (ty, flags) = (builder.accessed_type(inst), builder.flags(inst));
            let splitter = Splitter { types: &module.types, limit, pointer, access, flags };
            if access.atomic.is_some() || ty.scalar().as_lane().is_none() || splitter.fits(builder, ty, 0) {
                return Rewrite::Keep;
            }
            if let Op::Load(_) = builder.op(inst) {
                return Rewrite::Replace(splitter.load(builder, ty, 0));
            }
            splitter.store(builder, builder.arg(inst, 0), 0);
            Rewrite::Remove
        });
        crate::improve::dce(func, module);
        Ok(())
    })
}

/// Whether so many lanes of this size can make one access.
pub(super) fn is_whole_access(lane_bytes: u64, lanes: u64) -> bool {
    lane_bytes >= 4 || lanes.is_power_of_two()
}

struct Splitter<'a> {
    types: &'a Types,
    limit: AccessLimit<'a>,
    pointer: Value,
    access: Access,
    flags: ir::Flags,
}

impl Splitter<'_> {
    fn limit_at(&self, builder: &Builder<'_>, offset: u64) -> u64 {
        let space = builder.ty(self.pointer).address_space().expect("an access goes through a pointer");
        (self.limit)(space, self.access.align.at_offset(offset)).max(1)
    }

    fn fits(&self, builder: &Builder<'_>, ty: Type, offset: u64) -> bool {
        let lane_bytes = self.types.store_size(ty.scalar());
        let is_packed = ty.is_vector() && !self.types.scalar_bits(ty).is_multiple_of(8);
        is_packed
            || (self.types.store_size(ty) <= self.limit_at(builder, offset)
                && is_whole_access(lane_bytes, ty.lanes().into()))
    }

    /// The offsets and types of the accesses for something that does not fit.
    fn pieces(&self, builder: &Builder<'_>, ty: Type, start: u64) -> Vec<(u64, Type)> {
        let (size, lane_bytes) = (self.types.store_size(ty), self.types.store_size(ty.scalar()));
        let (mut pieces, mut done) = (Vec::new(), 0);
        while done < size {
            let room = self.limit_at(builder, start + done).min(size - done);
            let lanes = (1..=room / lane_bytes).rev().find(|&lanes| is_whole_access(lane_bytes, lanes)).unwrap_or(1);
            let piece = match lanes {
                _ if !ty.is_vector() => Type::Int(8 << room.ilog2().min(3)),
                1 => ty.scalar(),
                _ => ty.scalar().by(lanes as u16),
            };
            pieces.push((start + done, piece));
            done += self.types.store_size(piece);
        }
        pieces
    }

    fn load(&self, builder: &mut Builder<'_>, ty: Type, offset: u64) -> Value {
        if self.fits(builder, ty, offset) {
            let pointer = builder.offset(self.pointer, offset as i64, self.types);
            return builder.push_with_flags(Op::Load(self.access.at_offset(offset)), ty, &[pointer], self.flags);
        }
        let mut parts = Operands::new();
        for (at, piece) in self.pieces(builder, ty, offset) {
            let part = self.load(builder, piece, at);
            parts.extend((0..piece.lanes()).map(|lane| builder.lane(part, lane)));
        }
        if ty.is_vector() {
            return builder.compose(ty, &parts);
        }
        let bits = join_bits(builder, &parts, Type::Int(8 * self.types.store_size(ty) as u16), self.types);
        from_bits(builder, bits, ty, self.types)
    }

    fn store(&self, builder: &mut Builder<'_>, value: Value, offset: u64) {
        let ty = builder.ty(value);
        if self.fits(builder, ty, offset) {
            let pointer = builder.offset(self.pointer, offset as i64, self.types);
            builder.store(value, pointer, self.access.at_offset(offset));
            return;
        }
        let bits = (!ty.is_vector()).then(|| to_bits(builder, value, self.types));
        for (at, piece) in self.pieces(builder, ty, offset) {
            let part = match bits {
                Some(bits) => extract_bits(builder, bits, 8 * (at - offset) as u32, piece, self.types),
                None => {
                    let first = ((at - offset) / self.types.store_size(ty.scalar())) as u16;
                    let lanes: Operands =
                        (first..first + piece.lanes()).map(|lane| builder.lane(value, lane)).collect();
                    if piece.is_vector() { builder.compose(piece, &lanes) } else { lanes[0] }
                }
            };
            self.store(builder, part, at);
        }
    }
}
