//! The builtins that reach memory through a buffer's descriptor.

use ir::{AtomicOp, Op, Result, Scope, Value, bail};

use super::Selector;
use super::address::{Address, OFF};
use crate::Generation;
use crate::mir::{Action, Bank, Marks, Memory, Mode, Operand, Segment, Word, Words, imm};

/// The operations of buffer and image atomics, by the builtins' names for them.
const ATOMICS: [(&str, AtomicOp); 12] = [
    ("swap", AtomicOp::Xchg),
    ("add", AtomicOp::Add),
    ("sub", AtomicOp::Sub),
    ("smin", AtomicOp::SMin),
    ("umin", AtomicOp::UMin),
    ("smax", AtomicOp::SMax),
    ("umax", AtomicOp::UMax),
    ("and", AtomicOp::And),
    ("or", AtomicOp::Or),
    ("xor", AtomicOp::Xor),
    ("inc", AtomicOp::IncWrap),
    ("dec", AtomicOp::DecWrap),
];

pub(super) fn atomic_action(name: &str) -> Option<Action> {
    let known = ATOMICS.iter().find(|row| row.0 == name).map(|row| Action::Atomic(row.1));
    known.or((name == "cmpswap").then_some(Action::CompareSwap))
}

impl Selector<'_> {
    /// A descriptor or an offset, which all lanes must share.
    pub(super) fn shared(&mut self, value: Value) -> Result<Words> {
        if !self.is_uniform(value) {
            bail!(self.span, "this needs the same image, sampler or buffer in all work-items of a wave");
        }
        Ok(self.words(value))
    }

    /// A 32-bit offset as a variable part, and a constant that fits an instruction.
    fn buffer_offset(&mut self, value: Value, segment: Segment) -> (Operand, i32) {
        let func = self.func;
        let fits = |offset: &u64| self.target.fits_offset(segment, *offset as i64);
        if let Some(offset) = func.as_bits(value).filter(fits) {
            return (OFF, offset as i32);
        }
        // The hardware checks the sum against the buffer's size without wrapping it.
        let is_sum = func.op(value) == Op::Binary(ir::BinaryOp::Add) && self.significant_bits(func.arg(value, 0)) < 32;
        match is_sum
            .then(|| func.as_bits(func.arg(value, 1)).filter(fits))
            .flatten()
            .filter(|_| segment == Segment::Buffer)
        {
            Some(offset) => (self.operand(value, 0), offset as i32),
            None => (self.get(value), 0),
        }
    }

    pub(super) fn scalar_buffer_load(&mut self, inst: Value, is_old: bool) -> Result<Words> {
        self.expect(inst, if is_old { "41" } else { "41?" })?;
        let ([descriptor, offset], count) = (self.func.operands(inst), self.word_count(self.func.ty(inst)));
        let descriptor = self.shared(descriptor)?;
        let is_scalar = self.is_uniform(offset);
        let (variable, held) =
            self.buffer_offset(offset, if is_scalar { Segment::ScalarBuffer } else { Segment::Buffer });
        let mut words = Words::new();
        if is_scalar {
            let size = count.next_power_of_two().min(16);
            let address =
                Address { scalar_offset: variable[0], ..Address::new(Segment::ScalarBuffer, OFF, &descriptor, held) };
            words = self.temps(Bank::Scalar, size);
            let memory =
                Memory { mode: Mode::INVARIANT, ..Memory::new(Segment::ScalarBuffer, Action::Load, 4 * size as u32) };
            self.push(self.memory_inst(&address, memory, &words));
        }
        while words.len() < count && !is_scalar {
            let (size, variable) =
                ((count - words.len()).next_power_of_two().min(4), self.add(variable, imm(4 * words.len() as u32)));
            let address = Address {
                mode: Mode::OFFSET | Mode::INVARIANT,
                ..Address::new(Segment::Buffer, variable, &descriptor, held)
            };
            let part = self.temps(Bank::Vector, size);
            self.push(self.memory_inst(&address, Memory::new(Segment::Buffer, Action::Load, 4 * size as u32), &part));
            words.extend(part);
        }
        words.truncate(count);
        Ok(words)
    }

    pub(super) fn buffer_builtin(&mut self, inst: Value, stem: &str) -> Result<Option<Words>> {
        let (func, args) = (self.func, self.func.args(inst));
        let Some((family @ ("" | "raw." | "struct."), operation)) = stem.split_once("buffer.") else { return Ok(None) };
        let action = match operation {
            "load" => Action::Load,
            "store" => Action::Store,
            "load.format" => Action::LoadFormat,
            "store.format" => Action::StoreFormat,
            _ => match operation.strip_prefix("atomic.").and_then(atomic_action) {
                Some(action) => action,
                None => return Ok(None),
            },
        };
        let mut memory = Memory::new(Segment::Buffer, action, 0);
        let data = if memory.is_load() { 0 } else { 1 + usize::from(action == Action::CompareSwap) };
        let rest = match family {
            "" if memory.is_atomic() => "411b",
            "" => "411bb",
            "raw." => "4111",
            _ => "41111",
        };
        self.expect(inst, &format!("{}{rest}", &"??"[..data]))?;
        let ty = if memory.is_load() { func.ty(inst) } else { func.ty(args[0]) };
        let bytes = self.scalar_bits(ty) * u32::from(ty.lanes()) / 8;
        let is_formatted = matches!(action, Action::LoadFormat | Action::StoreFormat);
        let widens = bytes == 12 && !is_formatted && !self.target.since(Generation::Gfx7);
        if !matches!(bytes, 1 | 2 | 4 | 8 | 12 | 16)
            || is_formatted && ty.bits() != 32
            || memory.is_atomic() && !matches!(bytes, 4 | 8)
            || widens && data > 0
        {
            return Ok(None);
        }
        memory.bytes = if widens { 16 } else { bytes as u8 };

        let has_index = family == "struct." || family.is_empty() && func.as_bits(args[data + 1]) != Some(0);
        let offset_at = data + 1 + usize::from(family != "raw.");
        let (offset, held) = self.buffer_offset(args[offset_at], Segment::Buffer);
        let mut address = Address::new(Segment::Buffer, offset, &self.shared(args[data])?, held);
        address.mode.set(Mode::OFFSET, offset != OFF);
        if has_index {
            let index = self.get(args[data + 1]);
            address.vector = if offset == OFF { index } else { Operand::pair(index, offset) };
            address.mode |= Mode::INDEXED;
        }
        let policy = match family {
            "" if memory.is_atomic() => self.immediate(inst, offset_at + 1)? << 1,
            "" => self.immediate(inst, offset_at + 1)? | self.immediate(inst, offset_at + 2)? << 1,
            _ => {
                let scalar_offset = self.shared(args[offset_at + 1])?[0];
                address.scalar_offset = if scalar_offset.as_constant() == Some(0) { Word::OFF } else { scalar_offset };
                self.immediate(inst, offset_at + 2)?
            }
        };
        memory.scope = if policy & 1 != 0 { Scope::Device } else { Scope::Item };
        memory.mode.set(Mode::STREAMING, policy & 2 != 0);

        if memory.is_atomic() {
            let data: Vec<Operand> = args[..data].iter().map(|&arg| self.get(arg)).collect();
            return Ok(Some(self.atomic_at(&address, memory, &data, self.uses[inst] > 0)));
        }
        let mut result = self.temps(Bank::Vector, if data == 0 { usize::from(memory.bytes).div_ceil(4) } else { 0 });
        let mut access = self.memory_inst(&address, memory, &result);
        args[..data].iter().for_each(|&arg| access.push_arg(&self.words(arg), Marks::VECTOR));
        self.push(access);
        result.truncate(bytes.div_ceil(4) as usize);
        Ok(Some(result))
    }
}
