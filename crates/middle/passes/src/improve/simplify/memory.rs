//! Addresses, loads of constants, and writes that change nothing.

use ir::{Flags, Initializer, Intrinsic, Op, Type, Value};

use super::Rules;

impl Rules<'_, '_> {
    pub(super) fn is_useless(&self, inst: Value) -> bool {
        match self.b.op(inst) {
            Op::Store(access) => access.is_plain() && self.b.op(self.b.arg(inst, 0)) == Op::Undef,
            Op::Intrinsic(Intrinsic::MemCopy | Intrinsic::MemMove | Intrinsic::MemSet) => {
                self.b.as_bits(self.b.arg(inst, 2)) == Some(0)
            }
            _ => false,
        }
    }

    pub(super) fn address(&mut self, gep: Value) -> Option<Value> {
        let (types, base) = (&self.module.types, self.b.arg(gep, 0));
        let offset = self.b.constant_offset(gep, types)?;
        if offset == 0 {
            return Some(base);
        }
        // Typed steps stay, for the readers of SPIR-V and DXIL.
        let both_in_bytes = [gep, base].iter().all(|&step| self.b.op(step) == Op::Gep(Type::I8));
        let sum = offset.wrapping_add(self.b.constant_offset(base, types).filter(|_| both_in_bytes)?);
        let sum = self.b.func.int(types.index_type(self.b.ty(gep).address_space()?), sum);
        let flags = self.b.flags(gep) & self.b.flags(base) & Flags::IN_BOUNDS;
        Some(self.build(Op::Gep(Type::I8), self.b.ty(gep), &[self.b.arg(base, 0), sum], flags))
    }

    pub(super) fn constant_load(&mut self, load: Value) -> Option<Value> {
        let (types, ty) = (&self.module.types, self.b.ty(load));
        let (base, offset) = self.b.strip_offsets(self.b.arg(load, 0), types);
        let Op::Global(global) = self.b.op(base) else { return None };
        let global = &self.module.globals[global];
        let is_fixed = global.is_constant && global.linkage != ir::Linkage::Weak;
        let start = u64::try_from(offset)
            .ok()
            .filter(|start| start.saturating_add(types.store_size(ty)) <= types.size(global.ty))?;
        match &global.initializer {
            _ if !is_fixed || ty.is_aggregate() || ty.bits() == 0 => None,
            Initializer::Zero => Some(self.b.zero(ty)),
            Initializer::Bytes { bytes, addresses } if addresses.is_empty() => {
                self.b.constant_from_bytes(ty, &bytes[start as usize..], types)
            }
            _ => None,
        }
    }
}
