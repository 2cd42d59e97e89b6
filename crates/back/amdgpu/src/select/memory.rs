//! Loads, stores and atomics.

use ir::{Access, AddressSpace, Align, Op, Ordering, Result, Scope, Type, Value, bail};

use super::Selector;
use super::address::{Address, OFF};
use super::arithmetic::Shift;
use crate::Generation;
use crate::divergence::is_scalar_load;
use crate::mir::{
    Action, Bank, Detail, Inst, Marks, Memory, Mode, Opcode, Operand, Options, Segment, Word, Words, imm,
};
use crate::target::Target;

/// The most bytes that one vector instruction moves.
pub(crate) fn widest_access(target: Target, space: AddressSpace, align: Align) -> u64 {
    let align = align.bytes();
    match space {
        AddressSpace::Local => align.min(if target.since(Generation::Gfx7) { 16 } else { 8 }),
        AddressSpace::Private if !target.processor.has_architected_scratch() => align.min(4),
        AddressSpace::Generic => align.min(16),
        AddressSpace::Private if align < 4 => align,
        _ if align >= 4 || target.since(Generation::Gfx9) => 16,
        _ => align,
    }
}

impl Selector<'_> {
    /// A memory instruction without its data.
    pub(super) fn memory_inst(&self, address: &Address, mut memory: Memory, result: &[Word]) -> Inst {
        (memory.segment, memory.offset) = (address.segment, address.offset);
        memory.mode |= address.mode;
        let inst = self.inst(Opcode::Memory).with(Detail::Memory(memory)).def(result);
        inst.vector_arg(&address.vector).scalar_arg(&address.base).scalar_arg(&[address.scalar_offset])
    }

    /// Loads words that never change through the scalar cache.
    pub(super) fn load_constants(&mut self, base: Operand, offset: i32, count: usize) -> Words {
        let words = self.temps(Bank::Scalar, count);
        let memory = Memory { mode: Mode::INVARIANT, ..Memory::new(Segment::Scalar, Action::Load, 4 * count as u32) };
        self.push(self.memory_inst(&Address::new(Segment::Scalar, OFF, &base, offset), memory, &words));
        words
    }

    pub(super) fn access(&mut self, inst: Value) -> Result<Words> {
        let func = self.func;
        let (Op::Load(access) | Op::Store(access) | Op::AtomicRmw(_, access) | Op::CmpXchg(access)) = func.op(inst)
        else {
            unreachable!("the instruction accesses memory");
        };
        let (ty, pointer) = (func.accessed_type(inst), func.accessed_pointer(inst).expect("an access has a pointer"));
        if ty.is_aggregate() || ty == Type::Sampler && func.ty(pointer) != Type::Ptr(AddressSpace::Private) {
            bail!(self.span, "AMDGPU cannot keep this type in memory");
        }
        self.order_before(inst, access);
        let words = match func.op(inst) {
            Op::Load(_) => {
                let words = self.load(inst, access)?;
                self.restore(words, ty)
            }
            Op::Store(_) => self.store(inst, access).map(|()| Words::new())?,
            _ => self.atomic(inst, access)?,
        };
        self.order_after(inst, access);
        Ok(words)
    }

    fn describe(&self, access: Access, action: Action, bytes: u32) -> Memory {
        let mut memory = Memory::new(Segment::Global, action, bytes);
        memory.mode.set(Mode::ORDERED, !access.is_plain());
        memory.mode.set(Mode::VOLATILE, access.volatile && access.atomic.is_none());
        memory.mode.set(Mode::NONTEMPORAL, access.nontemporal && access.is_plain());
        memory.scope =
            access.atomic.map_or(if access.volatile { Scope::System } else { Scope::Item }, |(_, scope)| scope);
        memory
    }

    /// The offset and size of each instruction that an access takes.
    fn pieces(&self, inst: Value, pointer: Value, access: Access) -> smallvec::SmallVec<[(u32, u32); 4]> {
        let (ty, space) =
            (self.func.accessed_type(inst), self.func.ty(pointer).address_space().unwrap_or(AddressSpace::Global));
        let (total, mut done) =
            (if ty == Type::Sampler { 8 } else { (self.scalar_bits(ty) * u32::from(ty.lanes())).div_ceil(8) }, 0);
        // Scratch memory interleaves the lanes' words, and before gfx9 a flat access does not follow that past one word.
        let is_wordwise = space == AddressSpace::Generic
            && self.sees_frames
            && !self.target.since(Generation::Gfx9)
            && access.atomic.is_none();
        let space = if is_wordwise { AddressSpace::Private } else { space };
        let has_triples = self.target.since(Generation::Gfx7);
        let next = std::iter::from_fn(|| {
            let widest = widest_access(self.target, space, access.align.at_offset(done.into())) as u32;
            let fits = |&size: &u32| size <= total - done && size <= widest && (size != 12 || has_triples);
            let size = [16, 12, 8, 4, 2, 1].into_iter().find(fits)?;
            done += size;
            Some((done - size, size))
        });
        next.collect()
    }

    fn load(&mut self, inst: Value, access: Access) -> Result<Words> {
        let (func, pointer) = (self.func, self.func.arg(inst, 0));
        let count = self.stored_word_count(func.ty(inst));
        if func.ty(inst) == Type::Sampler {
            bail!(self.span, "AMDGPU cannot keep a sampler in memory");
        }
        let is_constant =
            matches!(func.ty(pointer).address_space(), Some(AddressSpace::Constant | AddressSpace::Constant32));
        let mode = if is_constant && access.is_plain() { Mode::INVARIANT } else { Mode::empty() };
        if is_scalar_load(func, inst) && access.align.bytes() >= 4 && self.get(pointer).is_scalar() {
            let (words, mut done) = (self.temps(Bank::Scalar, count), 0);
            while done < count {
                let size = 1 << (count - done).min(self.out.limits.widest_scalar_load()).ilog2();
                let address = self.scalar_address(pointer, 4 * done as i64);
                let memory = Memory { mode, ..Memory::new(Segment::Scalar, Action::Load, 4 * size as u32) };
                self.push(self.memory_inst(&address, memory, &words[done..done + size]));
                done += size;
            }
            return Ok(words);
        }
        let wants_sign = 2 * self.signed_uses[inst] > self.uses[inst];
        let (mut words, pieces) = (Words::new(), self.pieces(inst, pointer, access));
        for &(offset, size) in &pieces {
            let (address, result) =
                (self.address(pointer, offset.into())?, self.temps(Bank::Vector, size.div_ceil(4) as usize));
            let is_signed = wants_sign && size < 4 && pieces.len() == 1;
            let mut memory = self.describe(access, if is_signed { Action::LoadSigned } else { Action::Load }, size);
            memory.mode |= mode;
            self.push(self.memory_inst(&address, memory, &result));
            if is_signed {
                self.facts[result[0].index()].signed_bits = 8 * size as u8;
            } else {
                self.narrow(Operand::one(result[0]), 8 * size);
            }
            match (offset % 4 != 0).then(|| words.pop()).flatten() {
                Some(lower) => {
                    let upper = self.shift(Shift::Left, Operand::one(result[0]), imm(offset % 4 * 8));
                    words.push(self.or(Operand::one(lower), upper)[0]);
                }
                None => words.extend(result),
            }
        }
        Ok(words)
    }

    fn store(&mut self, inst: Value, access: Access) -> Result {
        let [value, pointer] = self.func.operands(inst);
        let words = self.stored_words(value);
        for (offset, size) in self.pieces(inst, pointer, access) {
            let mut data = Words::from_slice(&words[offset as usize / 4..][..size.div_ceil(4) as usize]);
            data[0] = self.shift(Shift::Right, Operand::one(data[0]), imm(offset % 4 * 8))[0];
            let address = self.address(pointer, offset.into())?;
            self.push(self.memory_inst(&address, self.describe(access, Action::Store, size), &[]).vector_arg(&data));
        }
        Ok(())
    }

    fn atomic(&mut self, inst: Value, access: Access) -> Result<Words> {
        let args = self.func.args(inst);
        let data: smallvec::SmallVec<[Operand; 2]> = args[1..].iter().rev().map(|&arg| self.get(arg)).collect();
        let action =
            if let Op::AtomicRmw(op, _) = self.func.op(inst) { Action::Atomic(op) } else { Action::CompareSwap };
        let address = self.address(args[0], 0)?;
        Ok(self.atomic_at(
            &address,
            self.describe(access, action, 4 * data[0].len() as u32),
            &data,
            self.uses[inst] > 0,
        ))
    }

    /// The old builtins `atomic.inc` and `atomic.dec`, with the strongest ordering whatever they ask for.
    pub(super) fn wrapping_atomic(&mut self, inst: Value, op: ir::AtomicOp) -> Result<Words> {
        let (address, data) = (self.address(self.func.arg(inst, 0), 0)?, self.operand(inst, 1));
        let access = Access::atomic(Align::of(4), Ordering::SeqCst, Scope::Device);
        self.fence(Ordering::Release, Scope::Device, true);
        let old = self.atomic_at(
            &address,
            self.describe(access, Action::Atomic(op), 4 * data.len() as u32),
            &[data],
            self.uses[inst] > 0,
        );
        self.fence(Ordering::Acquire, Scope::Device, true);
        Ok(old)
    }

    /// `data` is the new value, then any value to compare with.
    pub(super) fn atomic_at(&mut self, address: &Address, memory: Memory, data: &[Operand], returns: bool) -> Words {
        let joined: Words = data.iter().flat_map(|operand| operand.iter().copied()).collect();
        // A buffer atomic returns the old value in the registers of its data.
        let is_tied = returns && address.segment == Segment::Buffer;
        let returns = returns || address.segment == Segment::Lds && memory.action == Action::Atomic(ir::AtomicOp::Xchg);
        let mut result =
            self.temps(Bank::Vector, if is_tied { joined.len() } else { data[0].len() * usize::from(returns) });
        let mut inst = self.memory_inst(address, memory, &result);
        inst.options.set(Options::TIED, is_tied);
        match address.segment {
            Segment::Lds if self.target.since(Generation::Gfx11) => {
                data.iter().for_each(|part| inst.push_arg(part, Marks::VECTOR))
            }
            Segment::Lds => data.iter().rev().for_each(|part| inst.push_arg(part, Marks::VECTOR)),
            _ => inst.push_arg(&joined, Marks::VECTOR),
        }
        self.push(inst);
        result.resize(data[0].len(), Word::UNDEF);
        result
    }
}
