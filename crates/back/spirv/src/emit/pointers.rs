//! Pointers: casts between pointees and storage classes, and access chains.

use ir::{AddressSpace, Flags, Op, Type, Value, bit_mask};

use super::Body;
use super::types::storage_class;
use crate::opcodes::Opcode;
use crate::pointees::{Path, byte_step};
use crate::writer::{Id, OperandList, operands};

impl Body<'_, '_> {
    /// Any value; if it is a pointer, then with this pointee.
    pub(super) fn operand(&mut self, value: Value, pointee: Type) -> Id {
        if !self.needs_cast(value, pointee) {
            return match self.func.op(value) {
                Op::Const(_) | Op::Undef if self.pointee(value) != pointee => {
                    self.emitter.constant(self.func, value, pointee)
                }
                _ => self.id(value),
            };
        }
        if let Some(&known) = self.casts.get(&(self.block, value, pointee)) {
            return known;
        }
        let cast = self.emitter.out.new_id(None);
        self.write_cast(cast, value, pointee);
        self.casts.insert((self.block, value, pointee), cast);
        cast
    }

    fn needs_cast(&self, value: Value, pointee: Type) -> bool {
        matches!(self.func.ty(value), Type::Ptr(_))
            && !matches!(self.func.op(value), Op::Const(_) | Op::Undef)
            && self.pointee(value) != pointee
    }

    fn write_cast(&mut self, result: Id, pointer: Value, pointee: Type) {
        let ty = self.emitter.value_type(self.func.ty(pointer), pointee);
        let mut operands = OperandList::from_slice(operands![self.id(pointer)]);
        let Some(depth) = Path::depth_of(self.pointee(pointer), pointee, &self.emitter.module.types) else {
            return self.write_as(result, ty, Opcode::Bitcast, &operands);
        };
        operands.resize(1 + depth, self.emitter.uint(0).into());
        self.write_as(result, ty, Opcode::InBoundsAccessChain, &operands);
    }

    /// A phi's operand is cast in the block that it comes from, which may be written before or after it.
    pub(super) fn reserve_phi_casts(&mut self) {
        let func = self.func;
        for &phi in func.layout.iter().flat_map(|&block| func.phis(block)) {
            let pointee = self.pointee(phi);
            for (from, value) in func.incoming(phi) {
                if self.needs_cast(value, pointee) {
                    let cast = self.emitter.out.new_id(None);
                    self.owed_casts[from].push((value, pointee, cast));
                    self.phi_operands.insert((phi, from), cast);
                }
            }
        }
    }

    pub(super) fn pay_phi_casts(&mut self) {
        for (value, pointee, cast) in std::mem::take(&mut self.owed_casts[self.block]) {
            self.write_cast(cast, value, pointee);
        }
    }

    pub(super) fn address_of(&mut self, pointer: Value) -> Id {
        let pointer = self.id(pointer);
        self.step(self.emitter.size_type(), Opcode::ConvertPtrToU, operands![pointer])
    }

    pub(super) fn change_space(&mut self, inst: Value) {
        use AddressSpace::{Generic, Global, Local, Private};
        let pointer = self.func.arg(inst, 0);
        let (opcode, operand) = match (self.func.ty(pointer), self.func.ty(inst)) {
            (Type::Ptr(Global | Local | Private), Type::Ptr(Generic)) => (Opcode::PtrCastToGeneric, self.id(pointer)),
            (Type::Ptr(Generic), Type::Ptr(Global | Local | Private)) => (Opcode::GenericCastToPtr, self.id(pointer)),
            _ => (Opcode::ConvertUToPtr, self.address_of(pointer)),
        };
        self.define(inst, opcode, operands![operand]);
    }

    pub(super) fn narrow_pointer(&mut self, inst: Value) {
        let pointer = self.operand(self.func.arg(inst, 0), self.pointee(inst));
        let class = storage_class(self.func.ty(inst).address_space().expect("the result is a pointer"));
        self.define(inst, Opcode::GenericCastToPtrExplicit, operands![pointer, class]);
    }

    pub(super) fn access_chain(&mut self, inst: Value, stepped: Type) {
        let (func, types) = (self.func, &self.emitter.module.types);
        let (base, indices) = (func.arg(inst, 0), &func.args(inst)[1..]);
        let (pointee, mut operands) = (self.pointee(base), OperandList::new());
        // Whether the first index steps over whole pointees. The others go into one.
        let has_element;
        if let Some(path) = byte_step(func, inst).and_then(|bytes| Path::to_offset(pointee, bytes, types)) {
            let size_type = self.emitter.size_type();
            has_element = path.element != 0 || path.members.is_empty();
            operands.push(self.id(base).into());
            if has_element {
                operands.push(self.emitter.scalar(size_type, path.element as u64 & bit_mask(size_type.bits())).into());
            }
            operands.extend(path.members.iter().map(|&member| self.emitter.uint(member.into()).into()));
        } else {
            let is_variable = matches!(func.op(base), Op::Global(_) | Op::Alloca(..));
            let is_array = is_variable && matches!(pointee, Type::Array(_)) && types.member(pointee, 0).0 == stepped;
            let stays = !is_array && indices.len() > 1 && func.as_bits(indices[0]) == Some(0);
            has_element = !is_array && !stays;
            operands.push(self.operand(base, if is_array { pointee } else { stepped }).into());
            let mut inside = stays.then_some(stepped);
            for &index in &indices[usize::from(stays)..] {
                let constant = func.as_bits(index).unwrap_or(0);
                let id = if let Some(Type::Struct(_)) = inside { self.emitter.uint(constant) } else { self.id(index) };
                operands.push(id.into());
                inside = Some(inside.map_or(stepped, |ty| types.member(ty, constant).0));
            }
        }
        let opcode = match (func.flags(inst).contains(Flags::IN_BOUNDS), has_element) {
            (true, true) => Opcode::InBoundsPtrAccessChain,
            (true, false) => Opcode::InBoundsAccessChain,
            (false, true) => Opcode::PtrAccessChain,
            (false, false) => Opcode::AccessChain,
        };
        self.define(inst, opcode, &operands);
    }
}
