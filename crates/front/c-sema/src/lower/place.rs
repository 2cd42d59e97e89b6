//! Objects: where they are, and how they are read, written and initialised.

use builtins::Emitter;
use ir::{Access, AddressSpace, Align, Flags, Intrinsic, Op, Operands, Type, Value};

use super::Lowering;
use crate::program::{Expr, ExprId, ExprKind, InitialValue, Initializer, LaneChoices, VariableId};
use crate::types::{Qualified, Ty};

#[derive(Clone, Copy)]
pub(super) struct Place {
    storage: Storage,
    /// The type of the value in the storage.
    whole: Type,
    part: Part,
}

#[derive(Clone, Copy)]
enum Storage {
    Variable(ir::Variable),
    Memory(Value, Access),
    /// A vector that is no lvalue.
    Value(Value),
}

/// Which of a vector's lanes are meant.
#[derive(Clone, Copy)]
enum Part {
    Whole,
    /// Those of a swizzle, and how many.
    Lanes(LaneChoices, u16),
    Indexed(Value),
}

impl Place {
    pub(super) fn address(self) -> (Value, Access) {
        let Storage::Memory(address, access) = self.storage else { unreachable!("the object is in memory") };
        (address, access)
    }
}

impl Lowering<'_, '_> {
    pub(super) fn in_memory(&self, address: Value, ty: Qualified) -> Place {
        let access = Access { volatile: ty.is_volatile, ..Access::plain(self.program.types.align(ty)) };
        Place {
            storage: Storage::Memory(address, access),
            whole: self.program.types.value_type(ty.ty),
            part: Part::Whole,
        }
    }

    pub(super) fn temporary(&mut self, ty: Qualified) -> Place {
        let types = &self.program.types;
        let op = Op::Alloca(types.layout(ty.ty).stored, types.align(ty));
        let span = self.builder.span;
        let address = self.builder.create(op, Type::Ptr(AddressSpace::Private), &[]);
        self.builder.set_span(address, span);
        self.allocas.push(address);
        self.in_memory(address, ty)
    }

    pub(super) fn place(&mut self, id: ExprId) -> Place {
        let expr = &self.program.exprs[id];
        if !self.descend(expr.at) {
            return self.temporary(expr.ty);
        }
        let place = self.place_of(id, expr);
        self.depth -= 1;
        place
    }

    fn place_of(&mut self, id: ExprId, expr: &Expr) -> Place {
        let types = &self.program.types;
        match expr.kind {
            ExprKind::Variable(variable) => self.variable(variable),
            ExprKind::Literal(variable) => {
                self.declare(variable);
                self.variable(variable)
            }
            ExprKind::Dereference(pointer) => {
                let address = self.value(pointer);
                self.in_memory(address, expr.ty)
            }
            ExprKind::Field(whole, index) => {
                let (address, access) = self.place(whole).address();
                let ty = self.type_of(whole);
                let Ty::Record(record) = ty else { unreachable!("only a record has fields") };
                let is_union = types.records[record].is_union;
                let field = types.records[record].fields[index as usize];
                self.locate(expr.at);
                let indices = [0, field.slot as i32].map(|index| self.builder.i32(index));
                let address =
                    if is_union { address } else { self.builder.gep(types.layout(ty).stored, address, &indices) };
                self.in_memory(address, Qualified { align: Some(access.align.at_offset(field.offset)), ..expr.ty })
            }
            ExprKind::Element(whole, index) if self.type_of(whole).is_aggregate() => {
                let (address, _) = self.place(whole).address();
                let index = self.value(index);
                self.locate(expr.at);
                let address = self.element(address, self.type_of(whole), index);
                self.in_memory(address, expr.ty)
            }
            ExprKind::Element(whole, index) => {
                let place = self.place(whole);
                let index = self.value(index);
                self.locate(expr.at);
                self.indexed_lane(place, index)
            }
            ExprKind::Swizzle(whole, choices) => {
                let place = self.place(whole);
                let count = types.value_type(expr.ty.ty).lanes();
                let Part::Lanes(outer, outer_count) = place.part else {
                    return Place { part: Part::Lanes(choices, count), ..place };
                };
                // The fourth lane of three repeats the first that is chosen, so it is never written.
                let mut lanes = Vec::new();
                for index in 0..count {
                    let inner = if choices.get(index) < outer_count { choices.get(index) } else { choices.get(0) };
                    lanes.push(outer.get(inner) as u8);
                }
                Place { part: Part::Lanes(LaneChoices::new(&lanes), count), ..place }
            }
            _ if expr.ty.ty.is_aggregate() => {
                let address = self.value(id);
                self.in_memory(address, expr.ty)
            }
            _ => Place {
                storage: Storage::Value(self.value(id)),
                whole: types.value_type(expr.ty.ty),
                part: Part::Whole,
            },
        }
    }

    pub(super) fn element(&mut self, array: Value, ty: Ty, index: Value) -> Value {
        let zero = self.builder.zero(Type::I64);
        self.builder.gep(self.program.types.layout(ty).stored, array, &[zero, index])
    }

    fn indexed_lane(&mut self, vector: Place, mut index: Value) -> Place {
        if let Part::Lanes(choices, count) = vector.part {
            let lanes: Operands = (0..count).map(|lane| self.builder.i32(choices.get(lane).into())).collect();
            let table = self.builder.aggregate(Type::I32.by(count), &lanes);
            index = self.builder.push(Op::ExtractElement, Type::I32, &[table, index]);
        }
        let part = self
            .builder
            .as_bits(index)
            .map_or(Part::Indexed(index), |lane| Part::Lanes(LaneChoices::new(&[lane as u8]), 1));
        Place { part, ..vector }
    }

    /// An automatic variable is in SSA form unless it needs an address.
    fn variable(&mut self, id: VariableId) -> Place {
        if let Some(place) = self.unit.places[id] {
            return place;
        }
        let variable = &self.program.variables[id];
        // A table that nothing changes or points to stays where its initial value is.
        if variable.linkage.is_some() || self.is_fixed_table(id) {
            let address = self.global_address(id);
            return self.in_memory(address, variable.ty);
        }
        let place = if !variable.is_in_registers() {
            let place = self.temporary(variable.ty);
            let name = self.name_of(id);
            self.builder.set_name(place.address().0, name);
            place
        } else {
            let whole = self.program.types.value_type(variable.ty.ty);
            Place { storage: Storage::Variable(self.ssa.declare(whole, self.name_of(id))), whole, part: Part::Whole }
        };
        self.unit.places[id] = Some(place);
        place
    }

    fn is_fixed_table(&self, id: VariableId) -> bool {
        let variable = &self.program.variables[id];
        variable.image.is_some() && !variable.is_address_taken && !variable.is_assigned && !variable.ty.is_volatile
    }

    fn global_address(&mut self, id: VariableId) -> Value {
        let global = self.unit.global(id);
        self.builder.global_address(global, self.unit.module.globals[global].space)
    }

    pub(super) fn receive(&mut self, id: VariableId, param: Value) {
        let ty = self.program.variables[id].ty;
        let name = self.name_of(id);
        self.builder.set_name(param, name);
        if ty.ty.is_aggregate() {
            self.unit.places[id] = Some(self.in_memory(param, ty.ty.into()));
        } else {
            let place = self.variable(id);
            self.write(place, param);
        }
    }

    /// Gives an automatic variable its initial value.
    pub(super) fn declare(&mut self, id: VariableId) {
        let variable = &self.program.variables[id];
        if self.is_fixed_table(id) {
            return;
        }
        self.locate(variable.at);
        let place = self.variable(id);
        match (&variable.initializer, place.storage) {
            (Some(_), _) if variable.image.is_some() => {
                let source = self.global_address(id);
                self.copy(place, self.in_memory(source, variable.ty), variable.ty.ty);
            }
            (Some(values), _) if variable.ty.ty.is_aggregate() => self.fill(place, variable.ty.ty, values),
            (Some(values), _) => {
                let value = self.value(values[0].value);
                self.locate(variable.at);
                self.write(place, value);
            }
            // What an earlier turn of a loop left is not kept.
            (None, Storage::Variable(_)) => {
                let undef = self.builder.undef(place.whole);
                self.write(place, undef);
            }
            (None, _) => {}
        }
    }

    fn fill(&mut self, object: Place, ty: Ty, values: &Initializer) {
        let types = &self.program.types;
        let (address, access) = object.address();
        let covered: u64 = values.iter().map(|initial| types.layout(self.type_of(initial.value)).payload).sum();
        let is_in_order = values
            .windows(2)
            .all(|pair| pair[0].offset + types.layout(self.type_of(pair[0].value)).size <= pair[1].offset);
        if covered < types.layout(ty).payload || !is_in_order {
            let zero = self.builder.zero(Type::I8);
            self.bulk(Intrinsic::MemSet, [address, zero], ty, access.align);
        }
        for &InitialValue { offset, value } in values {
            let member_type = self.type_of(value);
            self.locate(self.program.exprs[value].at);
            let member =
                self.member_address(address, types.layout(ty).stored, offset, types.layout(member_type).stored);
            let qualified = Qualified {
                align: Some(access.align.at_offset(offset)),
                is_volatile: access.volatile,
                ..member_type.into()
            };
            self.assign(self.in_memory(member, qualified), value);
        }
    }

    /// Indexes down to the member of type `wanted` at `offset`. In a union that may be no member of the IR's struct.
    fn member_address(&mut self, address: Value, whole: Type, offset: u64, wanted: Type) -> Value {
        let types = &self.unit.module.types;
        let mut ty = whole;
        let mut rest = offset;
        let mut indices = Operands::from_elem(self.builder.i32(0), 1);
        while ty != wanted || rest != 0 {
            let index = match ty {
                Type::Array(array) => rest.checked_div(types.size(types.array_parts(array).0)),
                Type::Struct(id) => {
                    (types.struct_data(id).offsets.partition_point(|&start| start <= rest) as u64).checked_sub(1)
                }
                _ => None,
            };
            let Some(index) = index.filter(|&index| index < types.member_count(ty)) else {
                return self.builder.offset(address, offset as i64, types);
            };
            let (member, start) = types.member(ty, index);
            indices.push(self.builder.i32(index as i32));
            ty = member;
            rest -= start;
        }
        if indices.len() == 1 { address } else { self.builder.gep(whole, address, &indices) }
    }

    /// Evaluates an expression into a place.
    pub(super) fn assign(&mut self, target: Place, value: ExprId) {
        if self.type_of(value).is_aggregate() {
            let source = self.place(value);
            self.copy(target, source, self.type_of(value));
        } else {
            let value = self.value(value);
            self.write(target, value);
        }
    }

    pub(super) fn copy(&mut self, target: Place, source: Place, ty: Ty) {
        let (to, to_access) = target.address();
        let (from, from_access) = source.address();
        if !to_access.volatile && !from_access.volatile {
            return self.bulk(Intrinsic::MemCopy, [to, from], ty, to_access.align.min(from_access.align));
        }
        let bytes = self.program.types.layout(ty).size as i64;
        Emitter::with(&mut self.builder, Flags::empty(), |emitter| {
            let sides = [(emitter.term(to), to_access), (emitter.term(from), from_access)];
            builtins::copy_by_pieces(sides, emitter.int(Type::I64, bytes));
        });
    }

    fn bulk(&mut self, intrinsic: Intrinsic, [to, from]: [Value; 2], ty: Ty, align: Align) {
        let bytes = self.builder.constant(Type::I64, self.program.types.layout(ty).size);
        let align = self.builder.constant(Type::I32, align.bytes());
        self.builder.push(Op::Intrinsic(intrinsic), Type::Void, &[to, from, bytes, align]);
    }

    /// An aggregate's value: its address, or that of a copy unless it is private and aligned.
    pub(super) fn private_address(&mut self, place: Place, ty: Ty) -> Value {
        let (address, access) = place.address();
        if self.builder.ty(address) == Type::Ptr(AddressSpace::Private)
            && access.align >= self.program.types.layout(ty).align
        {
            return address;
        }
        let copy = self.temporary(ty.into());
        self.copy(copy, place, ty);
        copy.address().0
    }

    fn read_whole(&mut self, place: Place) -> Value {
        match place.storage {
            Storage::Value(value) => value,
            Storage::Variable(variable) => self.ssa.read(self.builder.func, variable, self.builder.block),
            Storage::Memory(address, access) if place.whole == Type::BOOL => {
                let byte = self.builder.load(Type::I8, address, access);
                self.builder.icmp_imm(ir::IntPredicate::Ne, byte, 0)
            }
            Storage::Memory(address, access) => self.builder.load(place.whole, address, access),
        }
    }

    pub(super) fn read(&mut self, place: Place) -> Value {
        let whole = self.read_whole(place);
        let lanes = place.whole.lanes();
        match place.part {
            Part::Whole => whole,
            Part::Indexed(index) => self.builder.push(Op::ExtractElement, place.whole.scalar(), &[whole, index]),
            Part::Lanes(choices, 1) => self.builder.lane(whole, choices.get(0).min(lanes - 1)),
            Part::Lanes(choices, count) => {
                let mask: Vec<_> = (0..count).map(|index| Some(choices.get(index).min(lanes - 1).into())).collect();
                let unused = self.builder.undef(place.whole);
                self.builder.shuffle(whole, unused, &mask)
            }
        }
    }

    pub(super) fn write(&mut self, place: Place, value: Value) {
        match (place.part, place.storage) {
            (Part::Whole, Storage::Variable(variable)) => {
                self.ssa.write(self.builder.func, variable, self.builder.block, value)
            }
            (Part::Whole, Storage::Memory(address, access)) => {
                let stored =
                    if place.whole == Type::BOOL { self.builder.resize(value, Type::I8, false) } else { value };
                self.builder.store(stored, address, access);
            }
            (Part::Whole, Storage::Value(_)) => unreachable!("only an lvalue is assigned"),
            (Part::Indexed(index), _) => self.write_lane(place, index, value),
            (Part::Lanes(choices, count), _) => {
                let is_repeat = |index| index > 0 && choices.get(index) == choices.get(0);
                for index in (0..count).filter(|&index| choices.get(index) < place.whole.lanes() && !is_repeat(index)) {
                    let lane = self.builder.i32(choices.get(index).into());
                    let scalar = self.builder.lane(value, index);
                    self.write_lane(place, lane, scalar);
                }
            }
        }
    }

    /// In memory only that lane is stored, since other work-items may be writing the others.
    fn write_lane(&mut self, vector: Place, index: Value, scalar: Value) {
        let Storage::Memory(address, access) = vector.storage else {
            let old = self.read_whole(vector);
            let new = self.builder.push(Op::InsertElement, vector.whole, &[old, scalar, index]);
            return self.write(Place { part: Part::Whole, ..vector }, new);
        };
        let lane = vector.whole.scalar();
        let known = self.builder.as_bits(index);
        let address = if known == Some(0) { address } else { self.builder.gep(lane, address, &[index]) };
        self.builder.store(scalar, address, access.at_offset(known.unwrap_or(1) * u64::from(lane.bits() / 8)));
    }
}
