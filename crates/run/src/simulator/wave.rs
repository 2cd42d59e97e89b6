//! One wave's registers.

use amdgpu_isa::{Generation, Processor};
use ir::{bit_mask, sign_extend};

use super::alu::Number;
use super::hazards::Scoreboard;
use super::instruction::*;
use crate::launch::Noise;

pub(super) const MAX_LANES: usize = 64;
pub(super) type Lanes<T> = [T; MAX_LANES];

pub(super) struct Wave {
    pub(super) processor: Processor,
    pub(super) size: usize,
    /// The index of the next instruction.
    pub(super) next: usize,
    pub(super) state: State,
    pub(super) scalars: [u32; VGPR as usize],
    pub(super) vectors: Vec<Lanes<u32>>,
    /// The MODE register.
    pub(super) mode: u32,
    /// While `s_set_gpr_idx_on` holds: which operands M0 is added to.
    pub(super) indexed: u32,
    /// Each lane's private memory in turn.
    pub(super) scratch: Vec<u8>,
    /// What the kernel must add to the address of scratch memory.
    pub(super) scratch_offset: u64,
    pub(super) scoreboard: Scoreboard,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Running,
    AtBarrier,
    Done,
}

impl Wave {
    pub(super) fn new(processor: Processor, size: usize, scratch_bytes: usize) -> Wave {
        Wave {
            processor,
            size,
            next: 0,
            state: State::Done,
            scalars: [0; VGPR as usize],
            vectors: vec![[0; MAX_LANES]; REGISTER_COUNT - VGPR as usize],
            mode: 0,
            indexed: 0,
            scratch: vec![0; scratch_bytes * size],
            scratch_offset: 0,
            scoreboard: Scoreboard::default(),
        }
    }

    /// Leaves garbage wherever the last wave on the hardware might have.
    pub(super) fn scramble(&mut self, vgprs: usize, noise: &mut Noise) {
        let used = self.vectors.iter_mut().take(vgprs).flat_map(|lanes| &mut lanes[..self.size]);
        self.scalars.iter_mut().chain(used).for_each(|register| *register = noise.next() as u32);
        noise.fill(&mut self.scratch);
        (self.scalars[SCC as usize], self.scalars[M0 as usize]) = (self.scalars[0] & 1, 0);
        (self.state, self.indexed, self.scoreboard) = (State::Running, 0, Scoreboard::default());
    }

    pub(super) fn generation(&self) -> Generation {
        self.processor.generation()
    }

    pub(super) fn exec(&self) -> u64 {
        self.mask(&Operand::plain(Source::Registers(EXEC, 2)))
    }

    pub(super) fn active_lanes(&self) -> impl Iterator<Item = usize> + use<> {
        let mut rest = self.exec();
        std::iter::from_fn(move || {
            let lane = (rest != 0).then(|| rest.trailing_zeros() as usize)?;
            rest &= rest - 1;
            Some(lane)
        })
    }

    pub(super) fn word(&self, register: Register, lane: usize) -> u32 {
        match register.checked_sub(VGPR) {
            Some(vgpr) => self.vectors.get(usize::from(vgpr)).map_or(0, |lanes| lanes[lane]),
            None => self.scalars[usize::from(register)],
        }
    }

    pub(super) fn set_word(&mut self, register: Register, lane: usize, value: u32) {
        match register.checked_sub(VGPR) {
            Some(vgpr) => _ = self.vectors.get_mut(usize::from(vgpr)).map(|lanes| lanes[lane] = value),
            None => self.scalars[usize::from(register)] = value,
        }
    }

    /// Up to two registers, or an integer.
    #[inline]
    pub(super) fn raw(&self, operand: &Operand, lane: usize) -> u64 {
        match operand.source {
            Source::Registers(first, 1) => self.word(first, lane).into(),
            Source::Registers(first, _) => {
                u64::from(self.word(first, lane)) | u64::from(self.word(first + 1, lane)) << 32
            }
            Source::Int(value) => value as u64,
            Source::Float(value) => (value as f32).to_bits().into(),
            Source::Nothing => 0,
        }
    }

    /// A bit for each lane.
    pub(super) fn mask(&self, operand: &Operand) -> u64 {
        self.raw(operand, 0) & bit_mask(self.size as u32)
    }

    pub(super) fn set_mask(&mut self, operand: &Operand, mask: u64) {
        operand
            .registers()
            .zip([mask as u32, (mask >> 32) as u32])
            .take(self.size / 32)
            .for_each(|(register, word)| self.set_word(register, 0, word));
    }

    /// A source's bits as an operand of this type, before its sign modifiers.
    #[inline]
    pub(super) fn source_bits(&self, operand: &Operand, ty: Number, lane: usize) -> u64 {
        let is_literal = |value: i64| !(-16..=64).contains(&value) && (value >> 32 == 0 || value >> 31 == -1);
        let bits = match (operand.source, ty) {
            (_, Number::Mask) => return self.raw(operand, 0) >> lane & 1,
            (Source::Int(value), Number::Float(64)) if is_literal(value) => (value as u64) << 32,
            (Source::Int(value), Number::Signed(64)) if is_literal(value) => value as i32 as u64,
            (Source::Float(value), _) if ty.bits() == 64 => value.to_bits(),
            (Source::Float(value), Number::Float(16)) => ir::Type::Half.encode_float(value),
            (Source::Float(value), _) if ty.bits() == 16 && self.generation() < Generation::Gfx9 => {
                ir::Type::Half.encode_float(value)
            }
            _ => self.raw(operand, lane),
        };
        match operand.field {
            Some(field) if operand.sign_extends => sign_extend(bits >> field.shift, field.bits) as u64,
            Some(field) => bits >> field.shift & bit_mask(field.bits),
            None => bits,
        }
    }

    /// A result with a field keeps the rest of its register.
    #[inline]
    pub(super) fn write(&mut self, operand: &Operand, lane: usize, bits: u64) {
        let Source::Registers(first, count) = operand.source else { return };
        let low = operand.field.map_or(bits as u32, |field| {
            let mask = (bit_mask(field.bits) << field.shift) as u32;
            self.word(first, lane) & !mask | (bits << field.shift) as u32 & mask
        });
        self.set_word(first, lane, low);
        if count > 1 {
            self.set_word(first + 1, lane, (bits >> 32) as u32);
        }
    }

    /// Whether the mode turns subnormal inputs, and results, of this type into zeros.
    pub(super) fn flushes(&self, ty: Number) -> (bool, bool) {
        let allowed = self.mode >> if ty.bits() == 32 { 4 } else { 6 };
        (allowed & 1 == 0, allowed & 2 == 0)
    }
}

impl Instruction {
    /// An operand that is missing reads as zero.
    pub(super) fn source(&self, slot: usize) -> &Operand {
        self.sources.get(slot).unwrap_or(&const { Operand::plain(Source::Nothing) })
    }
}
