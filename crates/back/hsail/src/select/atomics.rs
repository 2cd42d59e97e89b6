//! Atomics, fences and barriers, and `volatile`, which is made of them.

use ir::{AtomicOp, Fences, Op, Ordering, Result, Scope, Value};

use super::Selector;
use super::memory::Place;
use super::operands::Held;
use crate::machine::{Operands, Segment};
use crate::opcodes::Opcode;

/// The modifier, and the kind of type that goes with it.
pub(crate) fn atomic_operation(operation: AtomicOp) -> Option<(&'static str, char)> {
    Some(match operation {
        AtomicOp::Xchg => ("exch", 'b'),
        AtomicOp::Add => ("add", 'u'),
        AtomicOp::Sub => ("sub", 'u'),
        AtomicOp::And => ("and", 'b'),
        AtomicOp::Or => ("or", 'b'),
        AtomicOp::Xor => ("xor", 'b'),
        AtomicOp::SMax => ("max", 's'),
        AtomicOp::SMin => ("min", 's'),
        AtomicOp::UMax => ("max", 'u'),
        AtomicOp::UMin => ("min", 'u'),
        AtomicOp::IncWrap => ("wrapinc", 'u'),
        AtomicOp::DecWrap => ("wrapdec", 'u'),
        _ => return None,
    })
}

fn order_modifier(ordering: Ordering) -> &'static str {
    ["rlx", "scacq", "screl", "scar", "scar"][ordering as usize]
}

fn scope_modifier(scope: Scope) -> &'static str {
    ["wave", "wave", "wg", "agent", "system"][scope as usize]
}

fn widest_scope(segment: Segment) -> Scope {
    if segment == Segment::Group { Scope::WorkGroup } else { Scope::System }
}

impl Selector<'_, '_> {
    pub(super) fn atomic(&mut self, inst: Value, place: Place, (ordering, scope): (Ordering, Scope)) -> Option<Held> {
        // A load can only acquire and a store only release. Sequential consistency takes the other half from a fence.
        let (op, scope) = (self.func.op(inst), scope.min(widest_scope(place.segment)));
        if let (Op::Load(_), Ordering::SeqCst) = (op, ordering) {
            self.order_memory(Ordering::Release, scope);
        }
        let old = self.atomic_instruction(inst, place, ordering, scope);
        if let (Op::Store(_), Ordering::SeqCst) = (op, ordering) {
            self.order_memory(Ordering::Acquire, scope);
        }
        old
    }

    /// HSAIL has no `volatile`, but a finalizer must keep atomics that acquire or release in their order, and can
    /// move nothing across a fence.
    pub(super) fn volatile_access(&mut self, inst: Value, place: Place) -> Result<Option<Held>> {
        let (ty, scope) = (self.func.accessed_type(inst), Scope::Device.min(widest_scope(place.segment)));
        let has_atomic = !ty.is_vector()
            && (ty.bits() == 32 || ty.bits() == 64 && self.scope.widths.global == 64)
            && 8 * place.align.bytes() >= ty.bits().into();
        match place.segment {
            Segment::Global | Segment::Group if has_atomic => Ok(self.atomic(inst, place, (Ordering::AcqRel, scope))),
            // A flat address may be a private one, for which atomics are undefined.
            Segment::Global | Segment::Group | Segment::Flat => {
                self.order_memory(Ordering::AcqRel, scope);
                let loaded = self.plain_access(inst, place);
                self.order_memory(Ordering::AcqRel, scope);
                loaded
            }
            _ => self.plain_access(inst, place),
        }
    }

    fn atomic_instruction(&mut self, inst: Value, place: Place, ordering: Ordering, scope: Scope) -> Option<Held> {
        let (func, bits) = (self.func, self.func.accessed_type(inst).bits());
        let args = func.args(inst);
        let (operation, letter, ordering, args) = match func.op(inst) {
            Op::Load(_) => {
                ("ld", 'b', if ordering.acquires() { Ordering::Acquire } else { Ordering::Relaxed }, &[][..])
            }
            Op::Store(_) => {
                ("st", 'b', if ordering.releases() { Ordering::Release } else { Ordering::Relaxed }, &args[..1])
            }
            Op::AtomicRmw(operation, _) => {
                let (operation, letter) = atomic_operation(operation).expect("other atomics are expanded");
                (operation, letter, ordering, &args[1..])
            }
            _ => ("cas", 'b', ordering, &args[1..]),
        };
        let scope = scope_modifier(scope);
        let suffix = format!("_{operation}{}_{}_{scope}_{letter}{bits}", place.segment, order_modifier(ordering));
        let mut sources =
            Operands::from_slice(&[self.address_operand(place.segment, place.address, u64::from(bits) / 8)]);
        sources.extend(args.iter().map(|&arg| self.operand(arg)));
        if self.use_counts[inst] == 0 && !matches!(operation, "ld" | "exch" | "cas") {
            self.push(Opcode::AtomicNoRet, suffix, 0, &sources);
            return None;
        }
        Some(Held::Scalar(self.produce(Opcode::Atomic, suffix, bits, &sources)))
    }

    pub(super) fn fence(&mut self, ordering: Ordering, scope: Scope) {
        self.order_images();
        self.order_memory(ordering, scope);
    }

    /// A barrier itself orders no memory.
    pub(super) fn barrier(&mut self, inst: Value) {
        let scope = Scope::ALL[self.func.constant_arg(inst, 0) as usize];
        let fences = Fences::from_bits_truncate(self.func.constant_arg(inst, 1));
        let order = |this: &mut Self, ordering| {
            if fences.contains(Fences::IMAGE) {
                this.order_images();
            }
            if !fences.is_empty() {
                this.order_memory(ordering, scope);
            }
        };
        order(self, Ordering::Release);
        self.push(if scope <= Scope::SubGroup { Opcode::WaveBarrier } else { Opcode::Barrier }, "", 0, &[]);
        order(self, Ordering::Acquire);
    }

    fn order_memory(&mut self, ordering: Ordering, scope: Scope) {
        let suffix = format!("_{}_{}", order_modifier(ordering), scope_modifier(scope));
        let last = self.blocks[self.block].insts.last();
        let is_repeat = last.is_some_and(|last| last.opcode == Opcode::MemFence && last.suffix == suffix);
        if ordering != Ordering::Relaxed && !is_repeat {
            self.push(Opcode::MemFence, suffix, 0, &[]);
        }
    }

    /// Images stand outside the memory model, and `memfence` leaves them alone.
    fn order_images(&mut self) {
        if self.scope.has_read_write_images {
            self.scope.uses_images = true;
            self.push(Opcode::ImageFence, "", 0, &[]);
        }
    }
}
