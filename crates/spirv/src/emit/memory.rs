//! Pointers and their casts, loads, stores, atomics and barriers.

use ir::{Access, AddressSpace, Align, AtomicOp, Flags, Op, Ordering, Scope, Type, Value, bit_mask};

use super::Body;
use super::types::storage_class;
use crate::opcodes::Opcode;
use crate::pointees::{Path, byte_step};
use crate::writer::{Id, OperandList, operands};

pub(super) const MAX_ALIGN: u64 = 1 << 31;
const WORKGROUP_MEMORY: u64 = 0x100;
const CROSS_WORKGROUP_MEMORY: u64 = 0x200;

pub(crate) fn atomic_opcode(operation: AtomicOp) -> Option<Opcode> {
    Some(match operation {
        AtomicOp::Xchg => Opcode::AtomicExchange,
        AtomicOp::Add => Opcode::AtomicIAdd,
        AtomicOp::Sub => Opcode::AtomicISub,
        AtomicOp::And => Opcode::AtomicAnd,
        AtomicOp::Or => Opcode::AtomicOr,
        AtomicOp::Xor => Opcode::AtomicXor,
        AtomicOp::SMax => Opcode::AtomicSMax,
        AtomicOp::SMin => Opcode::AtomicSMin,
        AtomicOp::UMax => Opcode::AtomicUMax,
        AtomicOp::UMin => Opcode::AtomicUMin,
        _ => return None,
    })
}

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
        let base = func.arg(inst, 0);
        let mut operands = OperandList::new();
        if let Some(path) = byte_step(func, inst).and_then(|bytes| Path::to_offset(self.pointee(base), bytes, types)) {
            let size_type = self.emitter.size_type();
            let element = self.emitter.scalar(size_type, path.element as u64 & bit_mask(size_type.bits()));
            operands.extend_from_slice(operands![self.id(base), element]);
            operands.extend(path.members.iter().map(|&member| self.emitter.uint(member.into()).into()));
        } else {
            operands.push(self.operand(base, stepped).into());
            let mut inside = None;
            for &index in &func.args(inst)[1..] {
                let constant = func.as_bits(index).unwrap_or(0);
                let id = if let Some(Type::Struct(_)) = inside { self.emitter.uint(constant) } else { self.id(index) };
                operands.push(id.into());
                inside = Some(inside.map_or(stepped, |ty| types.member(ty, constant).0));
            }
        }
        let is_in_bounds = func.flags(inst).contains(Flags::IN_BOUNDS);
        self.define(
            inst,
            if is_in_bounds { Opcode::InBoundsPtrAccessChain } else { Opcode::PtrAccessChain },
            &operands,
        );
    }

    pub(super) fn access(&mut self, inst: Value, access: Access) {
        let (func, op) = (self.func, self.func.op(inst));
        let address = func.accessed_pointer(inst).expect("an access has a pointer");
        let pointer = self.operand(address, func.accessed_type(inst));
        if access.atomic.is_some() || !matches!(op, Op::Load(_) | Op::Store(_)) {
            return self.atomic(
                inst,
                pointer,
                func.ty(address),
                access.atomic.unwrap_or((Ordering::Relaxed, Scope::System)),
            );
        }
        let (mask, align) =
            (if access.volatile { "Volatile|Aligned" } else { "Aligned" }, access.align.bytes().min(MAX_ALIGN));
        if let Op::Store(_) = op {
            let value = self.operand(func.arg(inst, 0), Type::I8);
            self.write(Opcode::Store, operands![pointer, value, mask, align]);
        } else {
            self.define(inst, Opcode::Load, operands![pointer, mask, align]);
        }
    }

    pub(super) fn copy_memory(&mut self, inst: Value) {
        let [to, from, bytes] = self.func.operands(inst);
        let ([to, from], bytes) = ([to, from].map(|pointer| self.operand(pointer, Type::I8)), self.id(bytes));
        let align = Align::of(self.func.constant_arg(inst, 3).max(1)).bytes().min(MAX_ALIGN);
        self.write(Opcode::CopyMemorySized, operands![to, from, bytes, "Aligned", align]);
    }

    fn atomic(&mut self, inst: Value, pointer: Id, pointer_type: Type, (ordering, scope): (Ordering, Scope)) {
        if self.func.accessed_type(inst) == Type::I64 {
            self.emitter.out.require("Int64Atomics");
        }
        let memory = match pointer_type {
            Type::Ptr(AddressSpace::Local) => WORKGROUP_MEMORY,
            Type::Ptr(AddressSpace::Generic) => WORKGROUP_MEMORY | CROSS_WORKGROUP_MEMORY,
            _ => CROSS_WORKGROUP_MEMORY,
        };
        let (scope, semantics) = (self.scope(scope), self.semantics(ordering, memory));
        match self.func.op(inst) {
            Op::Store(_) => {
                let [value] = self.ids(inst);
                self.write(Opcode::AtomicStore, operands![pointer, scope, semantics, value]);
            }
            Op::AtomicRmw(operation, _) => {
                let opcode = atomic_opcode(operation).expect("other atomics are expanded");
                let value = self.id(self.func.arg(inst, 1));
                self.define(inst, opcode, operands![pointer, scope, semantics, value]);
            }
            Op::CmpXchg(_) => {
                // A comparison that fails writes nothing, so it cannot release.
                let on_failure = match ordering {
                    Ordering::Release => Ordering::Relaxed,
                    Ordering::AcqRel => Ordering::Acquire,
                    other => other,
                };
                let (on_failure, [_, expected, new]) = (self.semantics(on_failure, memory), self.ids(inst));
                self.define(
                    inst,
                    Opcode::AtomicCompareExchange,
                    operands![pointer, scope, semantics, on_failure, new, expected],
                );
            }
            _ => self.define(inst, Opcode::AtomicLoad, operands![pointer, scope, semantics]),
        }
    }

    pub(super) fn fence(&mut self, ordering: Ordering, scope: Scope) {
        let (scope, semantics) =
            (self.scope(scope), self.semantics(ordering, WORKGROUP_MEMORY | CROSS_WORKGROUP_MEMORY));
        self.write(Opcode::MemoryBarrier, operands![scope, semantics]);
    }

    pub(super) fn barrier(&mut self, inst: Value) {
        const IMAGE_MEMORY: u64 = 0x800;
        let (scope, fences) = (self.scope_operand(inst), self.func.constant_arg(inst, 1));
        let kinds = [WORKGROUP_MEMORY, CROSS_WORKGROUP_MEMORY, IMAGE_MEMORY].into_iter().enumerate();
        let memory = kinds.filter(|(bit, _)| fences >> bit & 1 != 0).map(|(_, kind)| kind).sum();
        let semantics = self.semantics(if memory == 0 { Ordering::Relaxed } else { Ordering::SeqCst }, memory);
        self.write(Opcode::ControlBarrier, operands![scope, scope, semantics]);
    }

    /// The scope that is an intrinsic's first operand.
    pub(super) fn scope_operand(&mut self, inst: Value) -> Id {
        self.scope(Scope::ALL[self.func.constant_arg(inst, 0) as usize])
    }

    pub(super) fn scope(&mut self, scope: Scope) -> Id {
        // SPIR-V counts from the widest.
        self.emitter.uint(Scope::System as u64 - scope as u64)
    }

    fn semantics(&mut self, ordering: Ordering, memory: u64) -> Id {
        self.emitter.uint(if ordering == Ordering::Relaxed { 0 } else { 1 << ordering as u64 | memory })
    }
}
