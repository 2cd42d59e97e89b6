//! Fences, barriers, and what goes around atomic and volatile accesses, as in the memory model of LLVM's AMDGPU guide.

use ir::{Access, AddressSpace, Convention, Op, Ordering, Scope, Value};

use super::Selector;
use crate::mir::Counter::{self, *};
use crate::mir::{Detail, Opcode};
use crate::{Features, Generation};

impl Selector<'_> {
    /// Nothing moves past this point, and all instructions of these kinds finish before it.
    pub(super) fn wait_for(&mut self, kinds: &[Counter]) {
        self.control(Opcode::Fence, Detail::Fence(kinds.iter().fold(0, |bits, kind| bits | kind.bit())));
    }

    fn accessed_space(&self, inst: Value) -> Option<AddressSpace> {
        self.func.ty(self.func.accessed_pointer(inst)?).address_space()
    }

    /// An atomic's ordering, with the scope that can see its memory.
    fn ordering(&self, inst: Value, access: Access) -> Option<(Ordering, Scope)> {
        let widest =
            if self.accessed_space(inst) == Some(AddressSpace::Local) { Scope::WorkGroup } else { Scope::System };
        access.atomic.map(|(ordering, scope)| (ordering, scope.min(widest)))
    }

    /// Whether the access is volatile, and something outside the compute unit may be watching.
    fn is_watched(&self, inst: Value, access: Access) -> bool {
        access.volatile && !matches!(self.accessed_space(inst), Some(AddressSpace::Local | AddressSpace::Private))
    }

    pub(super) fn order_before(&mut self, inst: Value, access: Access) {
        match (self.ordering(inst, access), self.func.op(inst)) {
            // A load publishes nothing, so no cache is written back for it.
            (Some((Ordering::SeqCst, scope)), Op::Load(_)) => self.drain(scope, true),
            (Some((ordering, scope)), _) if ordering.releases() => self.fence(Ordering::Release, scope, true),
            // On gfx12 a store to the whole system could overtake earlier accesses.
            (None, Op::Store(_)) if self.is_watched(inst, access) && self.target.since(Generation::Gfx12) => {
                self.wait_for(&[Load, Store, Sample, Scalar])
            }
            _ => {}
        }
    }

    pub(super) fn order_after(&mut self, inst: Value, access: Access) {
        match (self.ordering(inst, access), self.func.op(inst)) {
            (None, Op::Load(_)) if self.is_watched(inst, access) => self.wait_for(&[Load]),
            (None, Op::Store(_)) if self.is_watched(inst, access) => self.wait_for(&[Store]),
            (Some((ordering, scope)), Op::Load(_)) if ordering.acquires() && self.spans_caches(scope) => {
                self.wait_for(&[Load, Lds]);
                self.invalidate(scope);
            }
            (Some((ordering, scope)), op) if ordering.acquires() && !matches!(op, Op::Store(_)) => {
                self.fence(Ordering::Acquire, scope, true)
            }
            _ => {}
        }
    }

    /// Before RDNA a group runs on one compute unit, whose waves share a cache and keep their order in it.
    fn spans_caches(&self, scope: Scope) -> bool {
        scope >= if self.target.since(Generation::Gfx10) { Scope::WorkGroup } else { Scope::Device }
    }

    /// `covers_global` is false if only local memory must be ordered.
    pub(super) fn fence(&mut self, ordering: Ordering, scope: Scope, covers_global: bool) {
        if covers_global && ordering.releases() {
            self.write_back(scope);
        }
        self.drain(scope, covers_global);
        if covers_global && ordering.acquires() && self.spans_caches(scope) {
            self.invalidate(scope);
        }
    }

    /// Waits until others in the scope can no longer see earlier accesses out of order.
    fn drain(&mut self, scope: Scope, covers_global: bool) {
        self.wait_for(match scope {
            _ if covers_global && self.spans_caches(scope) => &[Load, Store, Sample, Lds],
            Scope::Item | Scope::SubGroup => &[],
            _ => &[Lds],
        });
    }

    fn write_back(&mut self, scope: Scope) {
        let target = self.target;
        let text = match scope {
            Scope::System if target.since(Generation::Gfx12) => "global_wb scope:SCOPE_SYS",
            Scope::System if target.has(Features::CDNA3) => "buffer_wbl2 sc0 sc1",
            Scope::Device if target.has(Features::CDNA3) => "buffer_wbl2 sc1",
            Scope::System if target.has(Features::CDNA2) => "buffer_wbl2",
            _ => return,
        };
        let text = self.out.text(text.into());
        self.control(Opcode::WriteBack, text);
    }

    fn invalidate(&mut self, scope: Scope) {
        use Generation::*;
        let target = self.target;
        let texts: &[&str] = match (target.generation, scope) {
            (Gfx12, Scope::WorkGroup) => &["global_inv scope:SCOPE_SE"],
            (Gfx12, Scope::Device) => &["global_inv scope:SCOPE_DEV"],
            (Gfx12, _) => &["global_inv scope:SCOPE_SYS"],
            (Gfx10 | Gfx11, Scope::WorkGroup) => &["buffer_gl0_inv"],
            (Gfx10 | Gfx11, _) => &["buffer_gl1_inv", "buffer_gl0_inv"],
            (_, Scope::Device) if target.has(Features::CDNA3) => &["buffer_inv sc1"],
            _ if target.has(Features::CDNA3) => &["buffer_inv sc0 sc1"],
            (_, Scope::System) if target.has(Features::CDNA2) => &["buffer_invl2", "buffer_wbinvl1_vol"],
            (Gfx6, _) => &["buffer_wbinvl1"],
            // Only an HSA runtime marks shared memory as volatile.
            _ if matches!(self.func.convention, Convention::Shader(_)) => &["buffer_wbinvl1"],
            _ => &["buffer_wbinvl1_vol"],
        };
        for &text in texts {
            let text = self.out.text(text.into());
            self.control(Opcode::Invalidate, text);
        }
    }

    pub(super) fn barrier(&mut self, scope: Scope, covers_global: bool) {
        let is_one_wave =
            self.func.convention == Convention::Kernel && crate::target::group_size(self.func) <= self.target.wave_size;
        if scope < Scope::WorkGroup || is_one_wave && scope == Scope::WorkGroup {
            return self.wait_for(&[]);
        }
        self.fence(Ordering::Release, scope, covers_global);
        if self.target.since(Generation::Gfx12) {
            self.verbatim("s_barrier_signal -1");
            self.verbatim("s_barrier_wait -1");
        } else {
            self.control(Opcode::SBarrier, Detail::None);
        }
        self.fence(Ordering::Acquire, scope, covers_global);
    }
}
