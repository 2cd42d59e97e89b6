//! Addresses, loads and stores.

use ir::{Access, AddressSpace, Align, Result, Type, Value, sign_extend};

use super::Selector;
use super::conversions::has_own_null;
use super::operands::{Held, Typed, member, vector, vector_modifier};
use super::packed::is_packed;
use crate::machine::{Address, Class, Operand, Operands, Segment};
use crate::opcodes::Opcode;

pub(super) const MAX_ALIGN: Align = Align::of(256);
const MAX_LANES: usize = 4;

/// The first lane and the number of lanes of each instruction that moves a type.
/// Three lanes go as two and one: GCC's BRIG front end miscompiles a `v3` access.
fn runs_of_lanes(ty: Type) -> impl Iterator<Item = (usize, usize)> {
    let (lanes, mut next) = (usize::from(ty.lanes()), 0);
    std::iter::from_fn(move || {
        let count = match MAX_LANES.min(lanes - next) {
            3 => 2,
            count => count,
        };
        next += count;
        (count > 0).then_some((next - count, count))
    })
}

/// Somewhere to load from or store to.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) segment: Segment,
    pub(super) address: Address,
    pub(super) align: Align,
}

impl Place {
    pub(super) fn plus(self, bytes: u64) -> Place {
        Place { address: self.address.plus(bytes), align: self.align.at_offset(bytes), ..self }
    }
}

impl Selector<'_, '_> {
    pub(super) fn alloca(&mut self, inst: Value, ty: Type, align: Align) -> Result<Held> {
        let name = self.locals.identifier("%", self.func.name_of(inst).map_or("stack", |name| name));
        let (variable, text) = self.scope.declare(name.clone(), Segment::Private, ty, align, self.span)?;
        self.head.set_span(self.span);
        self.head.push('\t');
        super::calls::push_declaration(&mut self.head, &text, &name);
        self.head.push_str(";\n");
        Ok(Held::Place(Address::of(variable)))
    }

    fn address(&mut self, pointer: Value) -> Address {
        match self.hold(pointer) {
            Held::Place(address) => address,
            _ => Address { register: Some(self.register(pointer)), ..Address::default() },
        }
    }

    pub(super) fn offset(&mut self, gep: Value) -> Held {
        let [pointer, bytes] = self.func.operands(gep);
        let (mut address, width) = (self.address(pointer), self.width(self.func.ty(gep)));
        match (self.operand(bytes), address.register) {
            (Operand::Immediate(bytes, _), _) => address.offset = sign_extend(address.plus(bytes).offset as u64, width),
            (bytes, None) => address.register = Some(self.in_register(bytes, width)),
            (bytes, Some(base)) => {
                address.register =
                    self.compute(Opcode::Add, Typed('u', width), &[Operand::Register(base), bytes]).register();
            }
        }
        Held::Place(address)
    }

    pub(super) fn compute_address(&mut self, address: Address, width: u32) -> Operand {
        match address {
            Address { variable: None, register: Some(register), offset: 0 } => Operand::Register(register),
            Address { variable: None, register: Some(register), offset } => {
                let offset = Operand::Immediate(offset as u64 & ir::bit_mask(width), Type::Int(width as u16));
                self.compute(Opcode::Add, Typed('u', width), &[Operand::Register(register), offset])
            }
            _ => {
                let segment = address.variable.map_or(Segment::Flat, |variable| self.scope.variables[variable].segment);
                let address = self.address_operand(segment, address, 0);
                self.produce(Opcode::Lda, format!("{segment}_u{width}"), width, &[address])
            }
        }
    }

    /// The assembler wants a register of the segment's width, and a variable's offset inside the variable.
    pub(super) fn address_operand(&mut self, segment: Segment, mut address: Address, bytes: u64) -> Operand {
        let width = self.scope.address_width(segment);
        if let Some(register) = address.register.filter(|register| register.class != Class::for_bits(width)) {
            let from = Typed('s', register.class.bits());
            address.register =
                self.convert(Opcode::Cvt, Typed('s', width), from, Operand::Register(register)).register();
        }
        let size = address.variable.map(|variable| self.scope.variables[variable].size);
        if address.register.is_none()
            && size.is_some_and(|size| (address.offset as u64).saturating_add(bytes.max(1)) > size)
        {
            let offset = Operand::Immediate(address.offset as u64 & ir::bit_mask(width), Type::Int(width as u16));
            address = Address { register: Some(self.in_register(offset, width)), offset: 0, ..address };
        }
        Operand::Address(address)
    }

    pub(super) fn place(&mut self, pointer: Value, align: Align) -> Place {
        let address = self.address(pointer);
        let segment = match address.variable {
            Some(variable) => self.scope.variables[variable].segment,
            None => self.scope.segment(self.func.ty(pointer).address_space().unwrap_or(AddressSpace::Generic)),
        };
        Place { segment, address, align }
    }

    pub(super) fn access(&mut self, inst: Value, access: Access) -> Result<Option<Held>> {
        let (func, ty) = (self.func, self.func.accessed_type(inst));
        if matches!(ty, Type::Image(_) | Type::Sampler) && self.scope.module.types.size(ty) < 8 {
            return self.refuse("an HSAIL image or sampler has 64 bits, which do not fit in this module's variables");
        }
        let place = self.place(func.accessed_pointer(inst).expect("an access has a pointer"), access.align);
        match func.op(inst).atomicity() {
            Some(_) if ty.bits() > self.scope.widths.global.into() => {
                self.refuse("HSAIL's small machine model, which a 32-bit module gets, has no 64-bit atomics")
            }
            Some(atomicity) => Ok(self.atomic(inst, place, atomicity)),
            None if access.volatile => self.volatile_access(inst, place),
            None => self.plain_access(inst, place),
        }
    }

    pub(super) fn plain_access(&mut self, inst: Value, place: Place) -> Result<Option<Held>> {
        let ty = self.func.accessed_type(inst);
        if self.func.ty(inst) != Type::Void {
            let loaded = self.load(place, ty, self.sign_extended.contains(inst))?;
            return Ok(Some(self.convert_pointers(loaded, ty, Self::bits_to_address)));
        }
        let value = self.hold(self.func.arg(inst, 0));
        let value = self.convert_pointers(value, ty, Self::address_to_bits);
        self.store(place, ty, &value).map(|()| None)
    }

    /// Converts each lane, if they are pointers whose form in memory is not their address.
    fn convert_pointers(&mut self, value: Held, ty: Type, convert: fn(&mut Self, Operand, Type) -> Operand) -> Held {
        let lane = ty.scalar();
        if !has_own_null(lane) {
            return value;
        }
        let mut converted = |held: &Held| {
            let operand = self.materialize(held, lane);
            Held::Scalar(convert(self, operand, lane))
        };
        if !ty.is_vector() {
            return converted(&value);
        }
        Held::Members((0..ty.lanes()).map(|index| converted(&member(&value, lane, index.into()))).collect())
    }

    /// Any type, as its scalars.
    pub(super) fn load(&mut self, place: Place, ty: Type, is_signed: bool) -> Result<Held> {
        let mut members = Vec::new();
        if ty.is_aggregate() {
            for index in 0..self.scope.module.types.member_count(ty) {
                let (ty, offset) = self.scope.module.types.member(ty, index);
                let place = place.plus(offset);
                members.push(if is_packed(ty) { self.load_packed(place, ty)? } else { self.load(place, ty, false)? });
            }
            return Ok(Held::Members(members.into()));
        }
        let (lane, bits) = (ty.scalar(), self.scope.stored_bits(ty));
        for (first, count) in runs_of_lanes(ty) {
            let (suffix, address) = self.transfer(Opcode::Ld, place, (first, count), ty, is_signed && bits < 32)?;
            for value in self.produce_many(Opcode::Ld, suffix, (count, bits), &[address]) {
                members.push(Held::Scalar(if lane == Type::BOOL { self.lowest_bit(value) } else { value }));
            }
        }
        Ok(if ty.is_vector() { Held::Members(members.into()) } else { members.remove(0) })
    }

    pub(super) fn store(&mut self, place: Place, ty: Type, value: &Held) -> Result {
        if ty.is_aggregate() {
            return (0..self.scope.module.types.member_count(ty)).try_for_each(|index| {
                let (ty, offset) = self.scope.module.types.member(ty, index);
                let store = if is_packed(ty) { Self::store_packed } else { Self::store };
                store(self, place.plus(offset), ty, &member(value, ty, index))
            });
        }
        let lane = ty.scalar();
        for (first, count) in runs_of_lanes(ty) {
            let mut lanes = Operands::new();
            for index in first..first + count {
                let held = if ty.is_vector() { member(value, lane, index as u64) } else { value.clone() };
                let operand = self.materialize(&held, lane);
                lanes.push(match lane {
                    Type::BOOL => self.convert(Opcode::Cvt, Typed('u', 32), Typed('b', 1), operand),
                    Type::Image(_) | Type::Sampler => Operand::Register(self.in_register(operand, 64)),
                    _ => operand,
                });
            }
            let (suffix, address) = self.transfer(Opcode::St, place, (first, count), ty, false)?;
            let mut operands = vector(&lanes);
            operands.push(address);
            self.push(Opcode::St, suffix, 0, &operands);
        }
        Ok(())
    }

    /// The modifiers and the address for moving some lanes of a scalar or vector.
    fn transfer(
        &mut self,
        opcode: Opcode,
        place: Place,
        (first, count): (usize, usize),
        ty: Type,
        is_signed: bool,
    ) -> Result<(String, Operand)> {
        let (bytes, is_argument) =
            (self.scope.stored_bits(ty) / 8, matches!(place.segment, Segment::Arg | Segment::Kernarg));
        let lane = self.scope.stored_type(ty, is_argument, self.span)?;
        let lane = if is_signed { lane.replace('u', "s") } else { lane.to_owned() };
        let Place { segment, address, align } = place.plus(first as u64 * u64::from(bytes));
        let (lanes, align) = (vector_modifier(count), align.min(MAX_ALIGN).bytes());
        let width = if segment == Segment::Kernarg && opcode == Opcode::Ld && address.register.is_none() {
            "_width(all)"
        } else {
            ""
        };
        let suffix = match align {
            1 => format!("{lanes}{segment}{width}_{lane}"),
            _ => format!("{lanes}{segment}_align({align}){width}_{lane}"),
        };
        Ok((suffix, self.address_operand(segment, address, count as u64 * u64::from(bytes))))
    }
}
