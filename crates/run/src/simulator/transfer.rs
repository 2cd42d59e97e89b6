//! Loads, stores and atomics, on every path to memory.

use amdgpu_isa::Generation;
use ir::{bit_mask, little_endian, sign_extend};

use super::instruction::{Action, Instruction, M0, Operand, Operation, Path, Source, Transfer};
use super::memory::{LDS_APERTURE, Memory, Place, SCRATCH_APERTURE, SCRATCH_BASE};
use super::wave::Wave;
use super::{Executed, Fault};
use crate::launch::write_bits;

#[derive(Clone, Copy)]
enum Address {
    Global(u64),
    Lds(u32),
    Scratch(i64),
    /// Beyond a buffer descriptor's range: loads give zero, and stores are dropped.
    Discarded,
}

impl Wave {
    pub(super) fn transfer(&mut self, inst: &Instruction, transfer: Transfer, memory: &mut Memory) -> Executed {
        let offsets = match transfer.pair_stride {
            Some(stride) => {
                ["offset0", "offset1"].map(|name| Some(inst.modifiers.number(name).wrapping_mul(stride.into())))
            }
            None => [Some(inst.modifiers.number("offset")), None],
        };
        let is_scalar = matches!(transfer.path, Path::Scalar | Path::ScalarBuffer);
        let lanes = if is_scalar { 1 } else { self.exec() };
        for lane in (0..self.size).filter(|lane| lanes >> lane & 1 == 1) {
            // A load may overwrite its own address.
            let addresses = offsets.map(|offset| offset.map(|offset| self.address(inst, transfer, lane, offset)));
            for (part, address) in addresses.into_iter().flatten().enumerate() {
                self.access(inst, transfer, (lane, part), address?, memory)
                    .map_err(|message| Fault::Overrun(lane, message))?;
            }
        }
        Ok(())
    }

    pub(super) fn is_flat_to_lds(&self, inst: &Instruction) -> bool {
        matches!(inst.action, Action::Memory(Transfer { path: Path::Flat, .. }))
            && self.active_lanes().any(|lane| self.raw(inst.source(0), lane) & !bit_mask(32) == LDS_APERTURE)
    }

    fn address(&self, inst: &Instruction, transfer: Transfer, lane: usize, offset: i64) -> Executed<Address> {
        let [first, second] = [0, 1].map(|slot| self.raw(inst.source(slot), lane));
        Ok(match transfer.path {
            Path::Scalar | Path::ScalarBuffer => {
                let is_in_words =
                    self.generation() < Generation::Gfx8 && matches!(inst.source(1).source, Source::Int(_));
                let distance = (second << (2 * u32::from(is_in_words))).wrapping_add_signed(offset);
                let address = (first & bit_mask(48)).wrapping_add(distance) & !(u64::from(transfer.bytes.min(4)) - 1);
                let is_beyond = transfer.path == Path::ScalarBuffer
                    && distance >= self.word(inst.source(0).registers().start + 2, 0).into();
                if is_beyond { Address::Discarded } else { Address::Global(address) }
            }
            Path::Global => Address::Global(first.wrapping_add(second).wrapping_add_signed(offset)),
            Path::Scratch => Address::Scratch(i64::from(
                (first as u32).wrapping_add(second as u32).wrapping_add(offset as u32) as i32,
            )),
            Path::Flat => match first & !bit_mask(32) {
                LDS_APERTURE => Address::Lds((first as u32).wrapping_add(offset as u32)),
                SCRATCH_APERTURE => Address::Scratch(i64::from(first as u32).wrapping_add(offset)),
                _ => Address::Global(first.wrapping_add_signed(offset)),
            },
            Path::Lds => self.lds_address(first as u32, offset as u32, transfer.bytes)?,
            Path::Buffer => self.buffer_address(inst, lane, offset)?,
        })
    }

    fn lds_address(&self, base: u32, offset: u32, bytes: u32) -> Executed<Address> {
        let address = base.wrapping_add(offset);
        let problem = match self.generation() {
            Generation::Gfx6 if (base as i32) < 0 && offset != 0 => {
                "on gfx6 the base of an LDS address must not be negative"
            }
            newer if newer >= Generation::Gfx9 => return Ok(Address::Lds(address)),
            _ if address >= self.word(M0, 0) => "before gfx9, m0 must hold a limit above the LDS address",
            _ if !address.is_multiple_of(bytes.next_power_of_two()) => {
                "before gfx9, an LDS address must be aligned to the size of its access"
            }
            _ => return Ok(Address::Lds(address)),
        };
        Err(problem.to_string().into())
    }

    fn buffer_address(&self, inst: &Instruction, lane: usize, offset: i64) -> Executed<Address> {
        let descriptor = inst.source(1).registers().start;
        let [low, high, records, flags] = [0, 1, 2, 3].map(|word| u64::from(self.word(descriptor + word, 0)));
        let (base, stride, scalar_offset) =
            (low | (high & 0xffff) << 32, high >> 16 & 0x3fff, self.raw(inst.source(2), 0) & bit_mask(32));
        let vector = self.raw(inst.source(0), lane);
        if inst.modifiers.has("addr64") {
            return Ok(Address::Global(
                base.wrapping_add(vector).wrapping_add(scalar_offset).wrapping_add_signed(offset),
            ));
        }
        let (index, lane_offset) =
            if inst.modifiers.has("idxen") { (vector & bit_mask(32), vector >> 32) } else { (0, vector) };
        let adds_thread_id = flags >> 23 & 1 == 1;
        if !adds_thread_id {
            let distance = u64::from((lane_offset as u32).wrapping_add(offset as u32));
            let is_beyond = if stride == 0 { distance >= records } else { index >= records };
            return Ok(if is_beyond {
                Address::Discarded
            } else {
                Address::Global(base + scalar_offset + index * stride + distance)
            });
        }
        // Scratch memory is interleaved, so that a wave's offset is the lanes' times their number.
        let wave_offset = (base + scalar_offset).wrapping_sub(SCRATCH_BASE + self.scratch_offset) as i64;
        if wave_offset % (4 * self.size as i64) != 0 || !(0..1 << 32).contains(&wave_offset) {
            return Err("this descriptor and offset do not point into the wave's scratch memory".to_string().into());
        }
        if self.generation() < Generation::Gfx9 && (lane_offset as i32) < 0 {
            return Err("before gfx9, the register of a scratch address must not be negative".to_string().into());
        }
        Ok(Address::Scratch(
            wave_offset / self.size as i64 + i64::from((lane_offset as i32).wrapping_add(offset as i32)),
        ))
    }

    /// `part` is 1 for the second access of a pair.
    fn access(
        &mut self,
        inst: &Instruction,
        transfer: Transfer,
        (lane, part): (usize, usize),
        address: Address,
        memory: &mut Memory,
    ) -> Result<(), String> {
        let size = transfer.bytes as usize;
        let (mut data, mut old, mut discarded) = ([0; 64], [0; 64], [0; 64]);
        let first_data = match transfer.path {
            Path::Lds | Path::Flat => 1,
            Path::Buffer => 3,
            _ => 2,
        };
        if !matches!(transfer.operation, Operation::Load { .. }) {
            let words = inst.sources.iter().skip(first_data + part).flat_map(|operand| {
                let shift = operand.field.or(transfer.half).map_or(0, |field| field.shift);
                operand.registers().map(move |register| (register, shift))
            });
            data.chunks_mut(4)
                .zip(words)
                .for_each(|(bytes, (register, shift))| write_bits(bytes, (self.word(register, lane) >> shift).into()));
        }
        let lane_bytes = self.scratch.len() / self.size;
        let mut place = match address {
            Address::Global(address) => memory.global(address)?,
            Address::Lds(offset) => Place { bytes: &mut memory.lds, offset: offset.into(), name: "LDS" },
            Address::Scratch(offset) => {
                Place { bytes: &mut self.scratch[lane * lane_bytes..][..lane_bytes], offset, name: "scratch memory" }
            }
            Address::Discarded => Place { bytes: &mut discarded, offset: 0, name: "" },
        };
        if let Operation::Store = transfer.operation {
            return place.write(&data[..size]);
        }
        place.read(&mut old[..size])?;
        let [before, first, second] =
            [&old[..], &data[..], &data[size.min(8)..]].map(|bytes| little_endian(&bytes[..size.min(8)]));
        let new = match transfer.operation {
            Operation::Atomic(op, ty) => Some(ir::eval::atomic(op, ty.ir_type(), before, first)),
            Operation::CompareSwap { new_first: true } => Some(if before == second { first } else { before }),
            Operation::CompareSwap { new_first: false } => Some(if before == first { second } else { before }),
            Operation::ReverseSubtract => Some(first.wrapping_sub(before)),
            Operation::Load { .. } | Operation::Store => None,
        };
        new.map(|new| place.write(&new.to_le_bytes()[..size.min(8)])).transpose()?;

        let Some(result) = inst.results.first() else { return Ok(()) };
        if size < 4 {
            let is_signed = matches!(transfer.operation, Operation::Load { signed: true });
            let value = if is_signed { sign_extend(before, 8 * transfer.bytes) as u64 } else { before };
            self.write(&Operand { field: result.field.or(transfer.half), ..*result }, lane, value);
        } else {
            let registers = result.registers().skip(part * size / 4);
            registers
                .zip(old[..size].chunks(4))
                .for_each(|(register, bytes)| self.set_word(register, lane, little_endian(bytes) as u32));
        }
        Ok(())
    }
}
