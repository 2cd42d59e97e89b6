//! Operations whose operands are all constants.

use ir::{CastOp, Op, Operands, Value, eval};
use smallvec::SmallVec;

use super::Rules;

impl Rules<'_, '_> {
    pub(super) fn fold(&mut self, inst: Value) -> Option<Value> {
        let (op, ty, args) = (self.b.op(inst), self.b.ty(inst), self.b.args(inst));
        if args.is_empty() || !args.iter().all(|&arg| matches!(self.b.op(arg), Op::Const(_) | Op::ConstAggregate)) {
            return None;
        }
        let (args, from) = (self.b.copy_args(inst), self.b.ty(args[0]));
        if op == Op::Cast(CastOp::Bitcast) && from.bits() > 0 {
            let mut bytes = vec![0; self.module.types.store_size(from) as usize];
            self.b.constant_to_bytes(args[0], &mut bytes, &self.module.types, &mut |_, _| {});
            return self.b.constant_from_bytes(ty, &bytes, &self.module.types);
        }
        if !(1..=64).contains(&ty.bits()) || !(1..=64).contains(&from.bits()) || op == Op::ShuffleVector {
            return None;
        }
        let lane_of = |lane: usize| {
            let bits = args.iter().map(|&arg| self.b.as_bits(self.b.args(arg).get(lane).copied().unwrap_or(arg)));
            eval::scalar(op, from.scalar(), ty.scalar(), &bits.collect::<Option<SmallVec<[u64; 3]>>>()?)
        };
        let lanes: SmallVec<[u64; 4]> = (0..ty.lanes().into()).map(lane_of).collect::<Option<_>>()?;
        let lanes: Operands = lanes.into_iter().map(|bits| self.b.constant(ty.scalar(), bits)).collect();
        Some(if ty.is_vector() { self.b.aggregate(ty, &lanes) } else { lanes[0] })
    }
}
