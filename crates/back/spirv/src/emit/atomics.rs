//! Atomics, fences and barriers, with their scopes and memory semantics.

use ir::{AtomicOp, Fences, Op, Ordering, Scope, Type, Value};

use super::Body;
use crate::opcodes::Opcode;
use crate::writer::{Id, operands};

/// The bit of the memory semantics for each kind of memory.
const MEMORY_BITS: [(Fences, u64); 3] = [(Fences::LOCAL, 0x100), (Fences::GLOBAL, 0x200), (Fences::IMAGE, 0x800)];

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
    pub(super) fn atomic(&mut self, inst: Value, pointer: Id, (ordering, scope): (Ordering, Scope)) {
        if self.func.accessed_type(inst) == Type::I64 {
            self.emitter.out.require("Int64Atomics");
        }
        let scope = self.scope(match scope {
            _ if self.emitter.is_1_0 => scope.max(Scope::Device),
            // OpenCL has no atomics at the scope of one item.
            Scope::Item => Scope::WorkGroup,
            _ => scope,
        });
        let memory = Fences::LOCAL | Fences::GLOBAL;
        let semantics = self.semantics(ordering, memory);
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
                let (on_failure, [_, expected, new]) = (self.semantics(ordering.on_failure(), memory), self.ids(inst));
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
        let (scope, semantics) = (self.scope(scope), self.barrier_semantics(ordering, Fences::all()));
        self.write(Opcode::MemoryBarrier, operands![scope, semantics]);
    }

    pub(super) fn barrier(&mut self, inst: Value) {
        let (scope, fences) = (self.scope_operand(inst), Fences::from_bits_truncate(self.func.constant_arg(inst, 1)));
        let semantics = self.barrier_semantics(Ordering::AcqRel, fences);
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

    /// OpenCL 1.2 takes only sequential consistency here, which a 3.0 device need not have.
    fn barrier_semantics(&mut self, ordering: Ordering, fences: Fences) -> Id {
        self.semantics(if self.emitter.is_1_0 { Ordering::SeqCst } else { ordering }, fences)
    }

    fn semantics(&mut self, ordering: Ordering, fences: Fences) -> Id {
        let fences = if self.emitter.has_read_write_images { fences } else { fences - Fences::IMAGE };
        let memory: u64 = MEMORY_BITS.iter().filter(|&&(kind, _)| fences.contains(kind)).map(|&(_, bit)| bit).sum();
        self.emitter.uint(if ordering == Ordering::Relaxed { 0 } else { 1 << ordering as u64 | memory })
    }
}
