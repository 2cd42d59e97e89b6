//! Constants, from the IR's own and from the bytes of initialisers.

use cranelift_entity::SecondaryMap;
use ir::{AddressFixup, AddressSpace, Function, Global, Initializer, Module, Op, Symbol, Type, Types, Value, bit_mask};

use super::Emitter;
use crate::layout::{Layout, bytes_for};
use crate::limits::MAX_OPERANDS;
use crate::opcodes::Opcode;
use crate::pointees::Path;
use crate::writer::{Id, Operand, operands};

/// The type to declare each variable with: its own, or bytes and pointers if that could not hold its initialiser. It
/// also puts each initialiser's addresses in order.
pub(super) fn global_types(module: &mut Module, layout: &mut Layout) -> SecondaryMap<Global, Option<Type>> {
    let Module { globals, types, .. } = module;
    let mut chosen = SecondaryMap::new();
    for data in globals.values_mut() {
        if let Initializer::Bytes { addresses, .. } = &mut data.initializer {
            addresses.sort_unstable_by_key(|fixup| fixup.offset);
        }
    }
    for (global, data) in globals.iter() {
        let ty = layout.storage(data.ty, types);
        // A union may be initialised through a member that reaches into the padding of its type.
        chosen[global] = Some(match &data.initializer {
            Initializer::Bytes { bytes, addresses } if !addresses.is_empty() => {
                let pointer_to = |fixup: &AddressFixup| match fixup.target {
                    Symbol::Global(target) => (fixup.offset, globals[target].space),
                    Symbol::Function(_) => unreachable!("function pointers are refused"),
                };
                let pointers: Vec<_> = addresses.iter().map(pointer_to).collect();
                let fits = !has_set_padding(ty, bytes, types)
                    && can_be_listed(ty, types)
                    && pointers.iter().all(|&(offset, space)| holds_pointer(ty, offset, space, types));
                if fits { ty } else { around_pointers(&pointers, types.size(ty), types) }
            }
            Initializer::Bytes { bytes, .. } if has_set_padding(ty, bytes, types) => {
                in_rows(bytes_for(ty, types), types)
            }
            Initializer::Bytes { .. } => in_rows(ty, types),
            _ => ty,
        });
    }
    chosen
}

/// Whether the scalar at this offset in a type can be initialised with an address in this space.
fn holds_pointer(ty: Type, offset: u64, space: AddressSpace, types: &Types) -> bool {
    let slots = [Type::Ptr(space), Type::Ptr(AddressSpace::Generic), Type::Int(types.pointers().global)];
    Path::to_offset(ty, offset as i64, types)
        .is_some_and(|path| slots.iter().any(|&slot| Path::depth_of(path.end, slot, types).is_some()))
}

/// A packed struct of `size` bytes, with pointers at these offsets and bytes between them.
fn around_pointers(pointers: &[(u64, AddressSpace)], size: u64, types: &mut Types) -> Type {
    let (mut fields, mut end) = (Vec::new(), 0);
    for &(offset, space) in pointers {
        fields.extend((offset > end).then(|| types.array(Type::I8, offset - end)));
        fields.push(Type::Ptr(space));
        end = offset + types.size(Type::Ptr(space));
    }
    fields.extend((size > end).then(|| types.array(Type::I8, size - end)));
    types.structure(None, fields, true)
}

/// A type with the same layout at its start, in which no array is too long for one instruction to list.
fn in_rows(ty: Type, types: &mut Types) -> Type {
    const ROW_LENGTH: u64 = 1 << 12;
    if can_be_listed(ty, types) {
        return ty;
    }
    let has_whole_elements = matches!(ty, Type::Array(_)) && can_be_listed(types.member(ty, 0).0, types);
    let array = if has_whole_elements { ty } else { bytes_for(ty, types) };
    let row = types.array(types.member(array, 0).0, ROW_LENGTH);
    types.array(row, types.member_count(array).div_ceil(ROW_LENGTH))
}

fn can_be_listed(ty: Type, types: &Types) -> bool {
    match ty {
        Type::Array(_) => types.member_count(ty) <= MAX_OPERANDS && can_be_listed(types.member(ty, 0).0, types),
        Type::Struct(id) => types.struct_data(id).fields.iter().all(|&field| can_be_listed(field, types)),
        _ => true,
    }
}

/// `bytes` runs from the start of an object to the start of the next.
fn has_set_padding(ty: Type, bytes: &[u8], types: &Types) -> bool {
    let count = if ty.is_aggregate() { types.member_count(ty) } else { 0 };
    if count == 0 {
        return bytes.iter().skip(types.store_size(ty) as usize).any(|&byte| byte != 0);
    }
    (0..count).any(|index| {
        let (member, start) = types.member(ty, index);
        let end = if index + 1 < count { types.member(ty, index + 1).1 as usize } else { bytes.len() };
        has_set_padding(member, bytes.get(start as usize..end).unwrap_or_default(), types)
    })
}

impl Emitter<'_> {
    pub(super) fn uint(&mut self, value: u64) -> Id {
        self.scalar(Type::I32, value)
    }

    /// Any constant of a function but a variable's address. A null or undefined pointer takes `pointee`.
    pub(super) fn constant(&mut self, func: &Function, value: Value, pointee: Type) -> Id {
        let ty = func.ty(value);
        match func.op(value) {
            Op::Const(_) if matches!(ty, Type::Ptr(_)) => self.filled(Opcode::ConstantNull, "null", ty, pointee),
            Op::Const(bits) => self.scalar(ty, bits),
            Op::ConstAggregate => {
                let members: Vec<Id> = func.args(value).iter().map(|&arg| self.constant(func, arg, Type::I8)).collect();
                self.composite(ty, members)
            }
            Op::Global(global) => self.address(ty, global, 0),
            _ => self.filled(Opcode::Undef, "undef", ty, pointee),
        }
    }

    fn filled(&mut self, opcode: Opcode, word: &str, ty: Type, pointee: Type) -> Id {
        let ty = self.value_type(ty, pointee);
        self.declare(opcode, &[ty], &|out| format!("{word}_{}", out.name(ty).trim_start_matches('_')))
    }

    /// What [`Op::Const`] means at this type.
    pub(super) fn scalar(&mut self, ty: Type, bits: u64) -> Id {
        let type_id = self.ty(ty);
        match ty {
            Type::BOOL if bits == 0 => self.declare(Opcode::ConstantFalse, &[type_id], &|_| "false".into()),
            Type::BOOL => self.declare(Opcode::ConstantTrue, &[type_id], &|_| "true".into()),
            Type::Int(_) | Type::Half | Type::Float | Type::Double => {
                self.once(Opcode::Constant, &[type_id], &[bits], &mut |this| {
                    let literal = if ty.is_float() { float_literal(ty, bits) } else { bits.to_string() };
                    let name = format!("{}_{}", this.out.name(type_id), literal.replace('-', "n"));
                    this.global(&name, Opcode::Constant, operands![type_id, &*literal])
                })
            }
            Type::Vector(_, lanes) if bits != 0 => {
                let lane = self.scalar(ty.scalar(), bits);
                self.composite(ty, vec![lane; lanes.into()])
            }
            Type::Image(_) | Type::Sampler => self.filled(Opcode::Undef, "undef", ty, Type::I8),
            _ => self.filled(Opcode::ConstantNull, "null", ty, Type::I8),
        }
    }

    fn composite(&mut self, ty: Type, mut members: Vec<Id>) -> Id {
        let splat = members.first().copied().filter(|first| ty.is_vector() && members.iter().all(|id| id == first));
        let is_late = members.iter().any(|&member| self.late_constants.contains(member));
        let opcode = if is_late { Opcode::SpecConstantComposite } else { Opcode::ConstantComposite };
        members.insert(0, self.ty(ty));
        let id = self.declare(opcode, &members, &|out| match splat {
            Some(lane) => format!("v{}{}", ty.lanes(), out.name(lane)),
            None => String::new(),
        });
        self.late_constants.extend(is_late.then_some(id));
        id
    }

    /// The constant of this type that lies at `offset` in an initialiser. `addresses` are in order.
    pub(super) fn constant_at(&mut self, ty: Type, bytes: &[u8], offset: u64, addresses: &[AddressFixup]) -> Id {
        let types = &self.module.types;
        let end = offset + types.store_size(ty);
        let own = bytes.get(offset as usize..bytes.len().min(end as usize)).unwrap_or_default();
        let [first, last] = [offset, end].map(|bound| addresses.partition_point(|fixup| fixup.offset < bound));
        let addresses = &addresses[first..last];
        if addresses.is_empty() && own.iter().all(|&byte| byte == 0) {
            return self.scalar(ty, 0);
        }
        if types.member_count(ty) > 0 {
            let members = (0..types.member_count(ty)).map(|index| types.member(ty, index));
            let members = members.map(|(member, at)| self.constant_at(member, bytes, offset + at, addresses)).collect();
            return self.composite(ty, members);
        }
        let bits = ir::little_endian(own);
        match (addresses.first(), ty) {
            (Some(&AddressFixup { target: Symbol::Global(global), addend, .. }), _) => self.address(ty, global, addend),
            (_, Type::Ptr(_)) => {
                let (ty, address) = (self.ty(ty), self.scalar(self.size_type(), bits));
                self.computed(ty, "ConvertUToPtr", &[address])
            }
            _ => self.scalar(ty, bits),
        }
    }

    /// The address of a variable's byte, as an integer or a pointer to bytes.
    fn address(&mut self, ty: Type, global: Global, addend: i64) -> Id {
        let data = &self.module.globals[global];
        let (bytes, wanted) = (self.ty(Type::Ptr(data.space)), self.ty(ty));
        let Some(mut address) = self.globals[global] else {
            self.out.refuse(format!(
                "SPIR-V cannot initialise '{}' with a chain of addresses that leads back to it",
                data.name
            ));
            return wanted;
        };
        self.late_constants.insert(address);
        if self.global_types[global] != Some(Type::I8) {
            address = self.computed(bytes, "Bitcast", &[address]);
        }
        if addend != 0 {
            let addend = self.scalar(self.size_type(), addend as u64 & bit_mask(self.size_type().bits()));
            address = self.computed(bytes, "PtrAccessChain", &[address, addend]);
        }
        match ty {
            _ if wanted == bytes => address,
            Type::Ptr(AddressSpace::Generic) if data.space != AddressSpace::Constant => {
                self.computed(wanted, "PtrCastToGeneric", &[address])
            }
            _ if ty == self.size_type() => self.computed(wanted, "ConvertPtrToU", &[address]),
            _ => {
                self.out
                    .refuse(format!("SPIR-V cannot put the address of '{}' in an initialiser of this type", data.name));
                address
            }
        }
    }

    fn computed(&mut self, ty: Id, operation: &str, ids: &[Id]) -> Id {
        let ids = ids.iter().map(|&id| Operand::from(id));
        let operands: Vec<Operand<'_>> = [ty.into(), operation.into()].into_iter().chain(ids).collect();
        let id = self.global("", Opcode::SpecConstantOp, &operands);
        self.late_constants.insert(id);
        id
    }
}

/// Decimal where that reads back exactly. `spirv-as` takes infinity and NaN only as hexadecimal floats,
/// and truncates a decimal `half`.
fn float_literal(ty: Type, bits: u64) -> String {
    let (value, fraction_bits) = (ty.decode_float(bits), [10, 23, 52][ty.bits() as usize / 32]);
    let exponent_bits = ty.bits() - 1 - fraction_bits;
    let (exponent, fraction) = (bits >> fraction_bits & bit_mask(exponent_bits), bits & bit_mask(fraction_bits));
    if value.is_finite() && (exponent != 0 || fraction == 0) {
        let is_moderate = value == 0.0 || (1e-5..1e15).contains(&value.abs());
        return match (ty, is_moderate) {
            (Type::Float, true) => format!("{}", value as f32),
            (Type::Float, false) => format!("{:e}", value as f32),
            (_, true) => format!("{value}"),
            (_, false) => format!("{value:e}"),
        };
    }
    let (sign, bias) = (if bits >> (ty.bits() - 1) == 1 { "-" } else { "" }, bit_mask(exponent_bits - 1) as i64);
    // A subnormal is written with its leading one before the point.
    let shift = if exponent == 0 { fraction_bits - fraction.ilog2() } else { 0 };
    let power = exponent.max(1) as i64 - bias - i64::from(shift);
    let digits = format!("{:016x}", fraction << shift << (64 - fraction_bits));
    let digits = digits.trim_end_matches('0');
    format!("{sign}0x1{}{digits}p{power:+}", if digits.is_empty() { "" } else { "." })
}
