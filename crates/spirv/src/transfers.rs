//! Finds the loads and stores that must be OpenCL's `vload` and `vstore`.
//!
//! OpenCL leaves the `OpLoad` of a vector undefined unless the whole vector is aligned. And a `half` as a value needs
//! an optional feature, which a kernel that only keeps its floats as halves must not ask for.

use cranelift_entity::SecondaryMap;
use ir::{CastOp, Function, Op, Type, Types, Value};

use crate::layout::is_arithmetic;

/// Whether an access moves a vector of which only the lanes are aligned.
pub(crate) fn moves_lanes(func: &Function, inst: Value, types: &Types) -> bool {
    let ty = func.accessed_type(inst);
    // Few runtimes have their library for `half`.
    ty.is_vector()
        && ty.scalar() != Type::Half
        && func.op(inst).access().is_some_and(|access| {
            access.is_plain() && (types.align(ty.scalar())..types.align(ty)).contains(&access.align)
        })
}

/// Pairs each load of halves with the conversion that alone reads it, and each store with the one that alone feeds it.
pub(crate) struct HalfTransfers(SecondaryMap<Value, Option<Value>>);

impl HalfTransfers {
    pub(crate) fn find(func: &Function) -> HalfTransfers {
        let (mut partners, mut use_counts) = (SecondaryMap::new(), None);
        for inst in func.all_insts() {
            let Some(&halves) = func.args(inst).first() else { continue };
            if func.ty(halves).scalar() != Type::Half || !is_arithmetic(func.ty(halves)) {
                continue;
            }
            let access = match (func.op(halves), func.op(inst)) {
                (Op::Load(access), Op::Cast(CastOp::FpExt)) if func.ty(inst).scalar() == Type::Float => access,
                (Op::Cast(CastOp::FpTrunc), Op::Store(access)) => access,
                _ => continue,
            };
            let is_only_use = use_counts.get_or_insert_with(|| func.use_counts())[halves] == 1;
            if is_only_use && access.is_plain() && access.align.bytes() >= 2 {
                (partners[halves], partners[inst]) = (Some(inst), Some(halves));
            }
        }
        HalfTransfers(partners)
    }

    pub(crate) fn partner(&self, inst: Value) -> Option<Value> {
        self.0[inst]
    }
}
