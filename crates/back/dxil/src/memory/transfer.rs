//! Loads and stores, cut into the units that a memory has.
//!
//! An access moves in pieces, each as large as its alignment and the memory allow. A piece that is
//! smaller than the memory's unit is taken from, or merged into, the unit that holds it.

use ir::{Access, Align, AtomicOp, BinaryOp, IntPredicate, Op, Operands, Result, Type, Value, bail, bit_mask};

use super::Memory;
use super::offset::Offset;
use crate::intrinsics::{ORDER_GROUPSHARED, ORDER_UAVS};
use crate::lowering::Lowering;
use crate::operations::Operation;

/// The most components of one buffer operation.
const COMPONENTS: usize = 4;

fn bytes_of(ty: Type) -> u64 {
    u64::from(ty.bits()).div_ceil(8)
}

impl Lowering<'_, '_> {
    /// Lowers a load, store or atomic, and gives the lanes of its result.
    pub(super) fn access(&mut self, inst: Value, memory: Memory, offset: Offset) -> Result<Operands> {
        let (op, ty) = (self.op(inst), self.accessed_type(inst));
        let (Op::Load(access) | Op::Store(access)) = op else { return self.atomic(inst, memory, offset) };
        if op.atomicity().is_some() && memory.is_shared() {
            return self.atomic(inst, memory, offset);
        }
        let lane = ty.scalar();
        if !matches!(lane.bits(), 8 | 16 | 32 | 64) {
            bail!(self.place_of_error(), "DXIL cannot keep a value of this type in memory");
        }
        // HLSL packs its structs, but never splits a scalar.
        let align = access.align.max(offset.known_align()).max(if self.interface.is_hlsl {
            Align::of(bytes_of(lane))
        } else {
            Align::BYTE
        });
        if let Op::Load(_) = op {
            self.order_volatile(memory, access);
            return self.read(memory, offset, lane, ty.lanes(), align);
        }
        let value = self.arg(inst, 0);
        let lanes: Operands = (0..ty.lanes()).map(|index| self.lane(value, index)).collect();
        self.write(memory, offset, &lanes, align)?;
        self.order_volatile(memory, access);
        Ok(Operands::new())
    }

    /// DXIL has no `volatile`. A fence before such a load and after such a store keeps it from moving or merging.
    fn order_volatile(&mut self, memory: Memory, access: Access) {
        if access.volatile && memory.is_shared() {
            self.barrier(if let Memory::Array { .. } = memory { ORDER_GROUPSHARED } else { ORDER_UAVS });
        }
    }

    /// The memory's unit for lanes of this type, and the type of the pieces that move.
    fn choose_piece(&self, memory: Memory, lane: Type, count: usize, align: Align) -> (Type, Type) {
        let most = align.at_offset(bytes_of(lane) * count as u64).bytes();
        let unit = match memory {
            Memory::Array { ty, .. } => self.module.types.member(ty, 0).0,
            Memory::Texel { ty, .. } => ty.scalar(),
            Memory::Buffer { .. } if lane.bits() == 16 && most == 2 => lane,
            _ if lane == Type::Float && most >= 4 => lane,
            _ => Type::I32,
        };
        (unit, if most >= bytes_of(unit) { unit } else { Type::Int(8 * most as u16) })
    }

    pub(super) fn read(
        &mut self,
        memory: Memory,
        offset: Offset,
        lane: Type,
        count: u16,
        align: Align,
    ) -> Result<Operands> {
        let (unit, piece) = self.choose_piece(memory, lane, count.into(), align);
        let count = bytes_of(lane) * u64::from(count) / bytes_of(piece);
        if piece == unit {
            let units = self.read_units(memory, offset, unit, count as usize)?;
            return Ok(self.regroup(&units, lane));
        }
        let mut pieces = Operands::new();
        for index in 0..count {
            let (start, shift) = offset.plus(index * bytes_of(piece)).split(self, bytes_of(unit));
            let whole = self.read_units(memory, start, unit, 1)?[0];
            let (whole, shift) = (self.bitcast(whole, unit.as_int()), self.resize(shift, unit.as_int(), false));
            let shifted =
                if self.as_bits(shift) == Some(0) { whole } else { self.binary(BinaryOp::LShr, whole, shift) };
            pieces.push(self.resize(shifted, piece, false));
        }
        Ok(self.regroup(&pieces, lane))
    }

    pub(super) fn write(&mut self, memory: Memory, offset: Offset, lanes: &[Value], align: Align) -> Result {
        let (unit, piece) = self.choose_piece(memory, self.ty(lanes[0]), lanes.len(), align);
        let pieces = self.regroup(lanes, piece);
        if piece == unit {
            return self.write_units(memory, offset, &pieces);
        }
        for (index, value) in (0..).zip(pieces) {
            let (start, shift) = offset.plus(index * bytes_of(piece)).split(self, bytes_of(unit));
            let known = self.as_bits(value);
            let [value, shift] = [value, shift].map(|value| self.resize(value, unit.as_int(), false));
            let ones = self.constant(unit.as_int(), bit_mask(piece.bits()));
            let [value, covered] = [value, ones].map(|bits| self.binary(BinaryOp::Shl, bits, shift));
            let kept = self.not(covered);
            if memory.is_shared() {
                // Another thread may be writing the rest of the word.
                if known != Some(bit_mask(piece.bits())) {
                    self.modify(memory, start, AtomicOp::And, kept)?;
                }
                if known != Some(0) {
                    self.modify(memory, start, AtomicOp::Or, value)?;
                }
            } else {
                let old = self.read_units(memory, start, unit, 1)?[0];
                let rest = self.binary(BinaryOp::And, old, kept);
                let merged = self.binary(BinaryOp::Or, rest, value);
                self.write_units(memory, start, &[merged])?;
            }
        }
        Ok(())
    }

    pub(super) fn element_address(&mut self, base: Value, array: Type, offset: Offset) -> Value {
        let unit = bytes_of(self.module.types.member(array, 0).0);
        let indices = [self.i32(0), offset.in_units(self, unit)];
        self.gep(array, base, &indices)
    }

    /// The two operands that say where in a buffer an operation goes.
    pub(super) fn coordinates(&mut self, element: Option<Value>, offset: Offset) -> [Value; 2] {
        let bytes = offset.bytes(self);
        element.map_or_else(|| [bytes, self.unused(Type::I32)], |element| [element, bytes])
    }

    fn read_units(&mut self, memory: Memory, offset: Offset, unit: Type, count: usize) -> Result<Operands> {
        let at = |index: usize| offset.plus(index as u64 * bytes_of(unit));
        let mut units = Operands::new();
        match memory {
            Memory::Buffer { handle, element, .. } => {
                for first in (0..count).step_by(COMPONENTS) {
                    let (count, [index, within]) =
                        (COMPONENTS.min(count - first), self.coordinates(element, at(first)));
                    let (mask, align) = (self.byte(bit_mask(count as u32)), self.i32(bytes_of(unit) as i32));
                    let loaded = self.call(Operation::RawBufferLoad, unit, &[handle, index, within, mask, align]);
                    units.extend((0..count).map(|component| self.field(loaded, component)));
                }
            }
            Memory::Texel { handle, element, ty, is_writable } => {
                self.interface.loads_wide_texels |= is_writable && ty.is_vector();
                let (first, unused) = (self.first_channel(offset, unit, count)?, self.unused(Type::I32));
                let loaded = self.call(Operation::BufferLoad, unit, &[handle, element, unused]);
                units.extend((first..first + count).map(|channel| self.field(loaded, channel)));
            }
            Memory::Constants { handle } => {
                units.extend((0..count).map(|index| self.read_constant(handle, at(index), unit)))
            }
            Memory::Array { base, ty, .. } => {
                for index in 0..count {
                    let address = self.element_address(base, ty, at(index));
                    units.push(self.load(unit, address, Access::plain(Align::of(bytes_of(unit)))));
                }
            }
        }
        Ok(units)
    }

    fn read_constant(&mut self, handle: Value, offset: Offset, unit: Type) -> Value {
        const ROW_BYTES: u64 = 16;
        if let Some(bytes) = offset.as_constant() {
            return self.constant_word(handle, bytes as u64 / 4, unit);
        }
        let (start, bit) = offset.split(self, ROW_BYTES);
        let row = start.in_units(self, ROW_BYTES);
        let row = self.call(Operation::CBufferLoadLegacy, unit, &[handle, row]);
        if let Some(bit) = self.as_bits(bit) {
            return self.field(row, bit as usize / 32);
        }
        (1..COMPONENTS).fold(self.field(row, 0), |chosen, component| {
            let (is_this, word) =
                (self.icmp_imm(IntPredicate::Eq, bit, 32 * component as i64), self.field(row, component));
            self.select(is_this, word, chosen)
        })
    }

    fn first_channel(&self, offset: Offset, unit: Type, count: usize) -> Result<usize> {
        match offset.as_constant().map(|bytes| (bytes as u64 / bytes_of(unit)) as usize) {
            Some(first) if first < COMPONENTS && first + count <= COMPONENTS => Ok(first),
            _ => bail!(self.place_of_error(), "a channel of a typed buffer must be chosen by a constant"),
        }
    }

    fn write_units(&mut self, memory: Memory, offset: Offset, units: &[Value]) -> Result {
        let unit = self.ty(units[0]);
        let at = |index: usize| offset.plus(index as u64 * bytes_of(unit));
        match memory {
            Memory::Buffer { handle, element, .. } => {
                for (first, components) in (0..).step_by(COMPONENTS).zip(units.chunks(COMPONENTS)) {
                    let mut operands = Operands::from_slice(&[handle]);
                    operands.extend(self.coordinates(element, at(first)));
                    operands.extend(self.padded(components, COMPONENTS));
                    operands.extend([self.byte(bit_mask(components.len() as u32)), self.i32(bytes_of(unit) as i32)]);
                    self.call(Operation::RawBufferStore, unit, &operands);
                }
            }
            // A store writes all four channels.
            Memory::Texel { handle, element, ty, .. } => {
                let (first, count) = (self.first_channel(offset, unit, units.len())?, usize::from(ty.lanes()));
                let mut channels = if units.len() < count {
                    self.read_units(memory, Offset::constant(0), unit, count)?
                } else {
                    Operands::new()
                };
                channels.resize(COMPONENTS, units[0]);
                channels[first..first + units.len()].copy_from_slice(units);
                let mut operands = Operands::from_slice(&[handle, element, self.unused(Type::I32)]);
                operands.extend(channels.into_iter().chain([self.byte(0b1111)]));
                self.call(Operation::BufferStore, unit, &operands);
            }
            // A generic pointer may also point to constants, but not where it is written through.
            Memory::Constants { .. } => {}
            Memory::Array { base, is_shared: false, .. } if self.op(base).is_constant() => {}
            Memory::Array { base, ty, .. } => {
                for (index, &value) in units.iter().enumerate() {
                    let address = self.element_address(base, ty, at(index));
                    self.store(value, address, Access::plain(Align::of(bytes_of(unit))));
                }
            }
        }
        Ok(())
    }
}
