//! Atomics: `dx.op` calls on buffers, and LLVM's own instructions on groupshared memory.

use ir::{Access, Align, AtomicOp, Op, Operands, Ordering, Result, Scope, Type, Value, bail};

use super::Memory;
use super::offset::Offset;
use crate::intrinsics::{ORDER_GROUPSHARED, ORDER_UAVS};
use crate::lowering::Lowering;
use crate::operations::Operation;

/// The operation's number in `atomicBinOp`.
pub(crate) fn atomic_code(operation: AtomicOp) -> Option<i32> {
    use AtomicOp::*;
    [Add, And, Or, Xor, SMin, SMax, UMin, UMax, Xchg]
        .iter()
        .position(|&known| known == operation)
        .map(|code| code as i32)
}

impl Memory {
    /// Whether other threads can write it.
    pub(super) fn is_shared(self) -> bool {
        matches!(self, Memory::Buffer { .. } | Memory::Texel { .. } | Memory::Array { is_shared: true, .. })
    }
}

impl Lowering<'_, '_> {
    pub(super) fn atomic(&mut self, inst: Value, memory: Memory, offset: Offset) -> Result<Operands> {
        let (op, args, ty) = (self.op(inst), self.copy_args(inst), self.accessed_type(inst));
        let access = op.access().expect("an atomic accesses memory");
        if !memory.is_shared() {
            let old = self.read(memory, offset, ty, 1, access.align)?;
            let new = passes::atomic_update(self, inst, old[0]);
            return new.map_or(Ok(()), |new| self.write(memory, offset, &[new], access.align)).map(|()| old);
        }
        // Direct3D's atomics are relaxed.
        let ordering = access.atomic.map_or(Ordering::Relaxed, |(ordering, _)| ordering);
        if ordering.releases() {
            self.barrier(ORDER_UAVS | ORDER_GROUPSHARED);
        }
        let old = match op {
            Op::Load(_) => {
                let nothing = self.zero(ty);
                self.modify(memory, offset, AtomicOp::Or, nothing)?
            }
            Op::Store(_) => self.modify(memory, offset, AtomicOp::Xchg, args[0])?,
            Op::AtomicRmw(AtomicOp::Sub, _) => {
                let negated = self.negate(args[1]);
                self.modify(memory, offset, AtomicOp::Add, negated)?
            }
            Op::AtomicRmw(operation, _) => self.modify(memory, offset, operation, args[1])?,
            _ => self.atomic_at(memory, offset, None, &args[1..])?,
        };
        if ordering.acquires() {
            self.barrier(ORDER_UAVS | ORDER_GROUPSHARED);
        }
        Ok(if let Op::Store(_) = op { Operands::new() } else { Operands::from_slice(&[old]) })
    }

    pub(super) fn modify(
        &mut self,
        memory: Memory,
        offset: Offset,
        operation: AtomicOp,
        value: Value,
    ) -> Result<Value> {
        self.atomic_at(memory, offset, Some(operation), &[value])
    }

    /// With no operation it is a compare-and-exchange.
    fn atomic_at(
        &mut self,
        memory: Memory,
        offset: Offset,
        operation: Option<AtomicOp>,
        values: &[Value],
    ) -> Result<Value> {
        let ty = self.ty(values[0]);
        let (handle, coordinates) = match memory {
            Memory::Buffer { resource, handle, element } => {
                self.interface.resources[resource].has_wide_atomics |= ty == Type::I64;
                (handle, self.coordinates(element, offset))
            }
            Memory::Texel { handle, element, ty: Type::I32, .. } => (handle, [element, self.unused(Type::I32)]),
            Memory::Array { base, ty: array, .. } if self.module.types.member(array, 0).0 == ty => {
                let access = Access::atomic(Align::of((ty.bits() / 8).into()), Ordering::SeqCst, Scope::System);
                let args = [&[self.element_address(base, array, offset)], values].concat();
                return Ok(self.push(
                    operation.map_or(Op::CmpXchg(access), |operation| Op::AtomicRmw(operation, access)),
                    ty,
                    &args,
                ));
            }
            _ => bail!(self.place_of_error(), "DXIL needs all atomics on this variable to have one width"),
        };
        let mut operands = Operands::from_slice(&[handle]);
        operands.extend(operation.and_then(atomic_code).map(|code| self.i32(code)));
        operands.extend(self.padded(&coordinates, 3));
        operands.extend_from_slice(values);
        Ok(self.call(
            if operation.is_some() { Operation::AtomicBinOp } else { Operation::AtomicCompareExchange },
            ty,
            &operands,
        ))
    }
}
