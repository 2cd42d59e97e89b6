//! Pointers, and the addressing modes that reach them.

use ir::{AddressSpace, Align, BinaryOp, Global, Op, Result, Symbol, Type, Value, bail};

use super::Selector;
use super::arithmetic::Shift;
use crate::Generation;
use crate::mir::Opcode::AddressOf;
use crate::mir::{Bank, Input, Mode, Operand, Options, Segment, Word, Words, imm, imm64};

/// A 64-bit value as a scalar base plus an unsigned word.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub base: Operand,
    pub offset: Operand,
    /// The most that the offset can be.
    pub most: u64,
}

/// The first operands of a memory instruction.
#[derive(Clone)]
pub(super) struct Address {
    pub segment: Segment,
    pub mode: Mode,
    pub vector: Operand,
    pub base: Words,
    pub scalar_offset: Word,
    pub offset: i32,
}

pub(super) const OFF: Operand = Operand::one(Word::OFF);

/// The last word of a descriptor of raw bytes, on gfx6.
const RAW_FORMAT: u32 = 0xf000;

impl Address {
    pub(super) fn new(segment: Segment, vector: Operand, base: &[Word], offset: i32) -> Address {
        Address {
            segment,
            mode: Mode::empty(),
            vector,
            base: Words::from_slice(base),
            scalar_offset: Word::OFF,
            offset,
        }
    }
}

impl Selector<'_> {
    pub(super) fn global_address(&mut self, global: Global) -> Operand {
        match self.layout.lds_offset(Some(self.out.id), global) {
            Some(offset) => imm(offset),
            None if self.module.globals[global].space == AddressSpace::Constant32 => {
                self.symbol_address(Symbol::Global(global)).low()
            }
            None => self.symbol_address(Symbol::Global(global)),
        }
    }

    pub(super) fn symbol_address(&mut self, symbol: Symbol) -> Operand {
        let known = self
            .addresses
            .iter()
            .rev()
            .take(16)
            .find(|known| known.0 == symbol && self.block < self.out.blocks[known.1].flow.end);
        if let Some(known) = known {
            return known.2;
        }
        let is_imported = crate::layout::is_imported(self.module, symbol);
        let (mut address, name) =
            (Operand::of(&self.temps(Bank::Scalar, 2)), self.out.text(self.layout.symbol(symbol).to_string()));
        let options = if is_imported { Options::IMPORTED } else { Options::empty() };
        self.push(self.inst(AddressOf).def(&address).with(name).with_options(options));
        if is_imported {
            address = Operand::of(&self.load_constants(address, 0, 2));
        }
        self.addresses.push((symbol, self.block, address));
        address
    }

    pub(super) fn alloca(&mut self, inst: Value, ty: Type, align: Align) -> Result<Operand> {
        let first = self.out.usage.frame_bytes.max(self.layout.guards_private_null.into());
        let offset = align.max(Align::of(4)).round_up(first.into());
        let end = offset.saturating_add(self.module.types.size(ty));
        crate::frame::check_size(end, self.span)?;
        self.out.usage.frame_bytes = end as u32;
        self.frame_offsets.insert(inst, offset as u32);
        let frame = self.frame_address();
        Ok(self.add(frame, imm(offset as u32)))
    }

    /// The private address at which this function's frame starts.
    pub(super) fn frame_address(&mut self) -> Operand {
        if self.func.is_entry_point() {
            return imm(0);
        }
        let pointer = self.op(crate::mir::Opcode::SMovB32, &[Operand::physical(self.target.stack_pointer(), 1)]);
        self.shift(Shift::Right, pointer, imm(self.target.stack_scale().ilog2()))
    }

    pub(super) fn gep(&mut self, inst: Value) -> Operand {
        let [pointer, offset] = self.func.operands(inst);
        let (base, step) = (self.get(pointer), self.get(offset));
        if !base.is_wide() {
            return self.add(base, step.low());
        }
        self.note_split(inst);
        self.wide_sum(pointer, offset)
    }

    fn split(&mut self, value: Value) -> Option<Split> {
        let (words, most) = (self.get(value), self.known.of(value).max());
        match self.splits.get(&value) {
            _ if words.is_scalar() => Some(Split { base: words, offset: imm(0), most: 0 }),
            None if most >> 32 == 0 && self.func.ty(value) == Type::I64 => {
                Some(Split { base: imm64(0), offset: words.low(), most })
            }
            known => known.copied(),
        }
    }

    /// Keeps the scalar part of a 64-bit sum or product apart, in case it ends in an address.
    pub(super) fn note_split(&mut self, inst: Value) -> Option<()> {
        let (op, [left, right]) = (self.func.op(inst), self.func.operands(inst));
        if self.is_uniform(inst) || !self.target.since(Generation::Gfx9) {
            return None;
        }
        let first = self.split(left)?;
        let fits = |most: u64| Some(most).filter(|most| most >> 32 == 0);
        let split = match op {
            Op::Gep(_) | Op::Binary(BinaryOp::Add) => {
                let second = self.split(right)?;
                let most = fits(first.most + second.most)?;
                Split { base: self.add(first.base, second.base), offset: self.add(first.offset, second.offset), most }
            }
            Op::Binary(BinaryOp::Mul | BinaryOp::Shl) => {
                let constant = fits(self.func.as_bits(right)?)?;
                let factor = if op == Op::Binary(BinaryOp::Mul) { constant } else { fits(1 << constant.min(32))? };
                let most = fits(first.most * factor)?;
                Split {
                    base: self.mul(first.base, imm64(factor)),
                    offset: self.mul(first.offset, imm(factor as u32)),
                    most,
                }
            }
            _ => return None,
        };
        self.splits.insert(inst, split);
        Some(())
    }

    /// The parts of a GEP.
    fn step_of(&self, pointer: Value) -> Option<[Value; 2]> {
        matches!(self.func.op(pointer), Op::Gep(_)).then(|| self.func.operands(pointer))
    }

    /// A pointer as another plus a constant.
    fn strip_constant(&self, mut pointer: Value, mut offset: i64) -> (Value, i64) {
        for _ in 0..4 {
            let Some((base, step)) =
                self.step_of(pointer).and_then(|[base, step]| Some((base, self.func.as_int(step)?)))
            else {
                break;
            };
            (pointer, offset) = (base, offset.wrapping_add(step));
        }
        (pointer, offset)
    }

    /// Cuts an offset into what the instruction can hold, and a rest that its neighbours share.
    fn cut(&self, segment: Segment, offset: i64) -> (i32, i64) {
        let candidates = [offset, offset & 0xfff, offset & 0x7ff, offset & 0x3fc];
        let held = candidates.into_iter().find(|&held| self.target.fits_offset(segment, held)).unwrap_or(0);
        (held as i32, offset.wrapping_sub(held))
    }

    /// The address `extra` bytes after a pointer, for the scalar unit.
    pub(super) fn scalar_address(&mut self, pointer: Value, extra: i64) -> Address {
        let (pointer, mut offset) = self.strip_constant(pointer, extra);
        let mut base = self.get(pointer);
        if let Some(&start) = self.frame_offsets.get(&pointer) {
            (base, offset) = (self.input(Input::Arguments), offset + i64::from(start));
        }
        if let Some([start, step]) = self.step_of(pointer).filter(|_| base.is_wide())
            && self.significant_bits(step) <= 32
            && self.known.of(step).trailing_zeros() >= 2
            && (offset == 0 || self.target.since(Generation::Gfx9) && self.target.fits_offset(Segment::Scalar, offset))
        {
            let scalar_offset = self.get(step)[0];
            return Address { scalar_offset, ..Address::new(Segment::Scalar, OFF, &self.get(start), offset as i32) };
        }
        let (held, rest) = self.cut(Segment::Scalar, offset);
        let base = self.add(base, super::arithmetic::constant_like(base, rest as u64));
        Address::new(Segment::Scalar, OFF, &self.widen_pointer(base), held)
    }

    /// The address `extra` bytes after a pointer, for the vector unit.
    pub(super) fn address(&mut self, pointer: Value, extra: i64) -> Result<Address> {
        let space = self.func.ty(pointer).address_space().expect("an access goes through a pointer");
        let (accessed, (pointer, offset)) = (pointer, self.strip_constant(pointer, extra));
        let is_inside = self.is_inside(pointer, accessed);
        Ok(match space {
            AddressSpace::Local => self.lds_address(pointer, offset, is_inside),
            AddressSpace::Private => match self.frame_offsets.get(&pointer) {
                Some(&start) if offset >= 0 => self.frame_slot(i64::from(start) + offset),
                _ => {
                    let (variable, offset) = self.segment_parts(pointer, offset, true, is_inside);
                    self.private_address(variable, offset)
                }
            },
            AddressSpace::Generic if self.target.generation == Generation::Gfx6 => {
                bail!(self.span, "{} has no generic pointers", self.target.processor.name())
            }
            AddressSpace::Generic => {
                self.open_lds();
                // The hardware picks the aperture before it adds the offset, so the base must be in the object.
                let base = self.get(pointer);

                let (held, rest) = if is_inside { self.cut(Segment::Flat, offset) } else { (0, offset) };
                Address {
                    mode: Mode::GENERIC,
                    ..Address::new(Segment::Flat, self.add(base, imm64(rest as u64)), &OFF, held)
                }
            }
            AddressSpace::Other(number) => bail!(self.span, "AMDGPU has no address space {number}"),
            _ => self.global_memory_address(pointer, offset),
        })
    }

    /// Whether `base`, which is a constant away from the pointer that is accessed, lies in the same object.
    fn is_inside(&self, base: Value, accessed: Value) -> bool {
        let is_in_bounds = |gep: Value| self.func.flags(gep).contains(ir::Flags::IN_BOUNDS);
        base == accessed
            || match self.func.op(base) {
                Op::Alloca(..) | Op::Global(_) => true,
                Op::Gep(_) => is_in_bounds(base),
                _ => is_in_bounds(accessed),
            }
    }

    /// A 32-bit pointer as a variable part and a constant. If `is_checked`, the variable part is never negative.
    fn segment_parts(&mut self, pointer: Value, offset: i64, is_checked: bool, is_inside: bool) -> (Operand, i64) {
        let whole = self.get(pointer);
        if let Some(address) = whole.as_constant() {
            return (imm(0), offset + address as i64);
        }
        if let Some([base, step]) = self.step_of(pointer)
            && let Some(start) = self.get(base).as_constant()
            && (!is_checked || self.significant_bits(step) < 31)
            && offset + start as i64 >= 0
        {
            return (self.get(step), offset + start as i64);
        }
        if is_inside || !is_checked { (whole, offset) } else { (self.add(whole, imm(offset as u32)), 0) }
    }

    /// Before gfx9, `m0` bounds every access that reaches LDS.
    fn open_lds(&mut self) {
        if !self.target.since(Generation::Gfx9) {
            self.need_m0(imm(u32::MAX));
        }
    }

    fn lds_address(&mut self, pointer: Value, offset: i64, is_inside: bool) -> Address {
        let (variable, offset) =
            self.segment_parts(pointer, offset, self.target.generation == Generation::Gfx6, is_inside);
        let (held, rest) = if offset < 0 { (0, offset) } else { self.cut(Segment::Lds, offset) };
        self.open_lds();
        Address::new(Segment::Lds, self.add(variable, imm(rest as u32)), &OFF, held)
    }

    /// A place in this function's own frame.
    pub(super) fn frame_slot(&mut self, offset: i64) -> Address {
        let segment = crate::frame::private_segment(self.target);
        if self.func.is_entry_point() || !self.target.fits_offset(segment, offset) {
            let frame = self.frame_address();
            return self.private_address(frame, offset);
        }
        let mut address = self.private_address(imm(0), offset);
        let pointer = Word::physical(self.target.stack_pointer());
        *(if segment == Segment::Scratch { &mut address.base[0] } else { &mut address.scalar_offset }) = pointer;
        address
    }

    pub(super) fn private_address(&mut self, variable: Operand, offset: i64) -> Address {
        self.out.usage.scratch = true;
        let segment = crate::frame::private_segment(self.target);
        let (held, rest) = if offset < 0 { (0, offset) } else { self.cut(segment, offset) };
        let variable = self.add(variable, imm(rest as u32));
        let variable = if variable.is(0) { OFF } else { variable };
        if segment == Segment::Scratch {
            let (vector, base) = if variable.is_scalar() { (OFF, variable) } else { (variable, OFF) };
            return Address { mode: Mode::PRIVATE, ..Address::new(segment, vector, &base, held) };
        }
        let mode = if variable == OFF { Mode::PRIVATE } else { Mode::PRIVATE | Mode::OFFSET };
        Address { mode, ..Address::new(segment, variable, &crate::frame::scratch_descriptor(&self.out), held) }
    }

    fn global_memory_address(&mut self, pointer: Value, offset: i64) -> Address {
        let whole = self.get(pointer);
        let segment = match self.target.generation {
            Generation::Gfx6 => Segment::Buffer,
            Generation::Gfx7 | Generation::Gfx8 => Segment::Flat,
            _ => Segment::Global,
        };
        let (held, rest) = if whole.is_wide() { self.cut(segment, offset) } else { (0, offset) };
        if segment == Segment::Global
            && whole.is_wide()
            && let Some(split) = self.split(pointer)
        {
            let stays_small = rest >= 0 && rest as u64 + split.most <= u32::MAX.into();
            let (near, far) = if stays_small { (rest as u32, 0) } else { (0, rest as u64) };
            let base = self.add(split.base, imm64(far));
            return Address::new(segment, self.add(split.offset, imm(near)), &base, held);
        }
        // A far offset is added once to a scalar base, not to every address that is made from it.
        let moved = self.step_of(pointer).filter(|_| rest != 0 && whole.is_wide() && !whole.is_scalar()).and_then(
            |[base, step]| {
                let base = Some(self.get(base)).filter(|base| base.is_scalar())?;
                let base = self.add(base, imm64(rest as u64));
                self.product_plus(step, base)
            },
        );
        let full = moved.unwrap_or_else(|| self.add(whole, super::arithmetic::constant_like(whole, rest as u64)));
        let full = self.widen_pointer(full);
        match segment {
            Segment::Buffer if full.is_scalar() => Address::new(
                segment,
                OFF,
                &[full[0], full[1], Word::constant(u32::MAX), Word::constant(RAW_FORMAT)],
                held,
            ),
            Segment::Buffer => Address {
                mode: Mode::ADDRESS_64,
                ..Address::new(segment, full, &[0, 0, 0, RAW_FORMAT].map(Word::constant), held)
            },
            _ => Address::new(segment, full, &OFF, held),
        }
    }
}
