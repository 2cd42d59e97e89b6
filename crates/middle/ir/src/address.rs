//! The arithmetic that a GEP stands for.

use crate::{Function, Op, Type, Types, Value};

/// How many GEPs are stripped, so that asking at each link of a long chain takes linear time.
const MAX_STRIPPED: usize = 64;

/// One index of a GEP.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Bytes(i64),
    /// A signed index, and the bytes that each unit of it adds.
    Scaled(Value, u64),
}

impl Function {
    /// What each index of a GEP adds to its pointer.
    pub fn gep_steps(&self, gep: Value, types: &Types) -> impl Iterator<Item = Step> {
        let mut current = if let Op::Gep(stepped) = self.op(gep) { stepped } else { Type::Void };
        self.args(gep).iter().skip(1).enumerate().map(move |(position, &index)| {
            if position > 0 {
                let is_field = matches!(current, Type::Struct(_));
                let (member, offset) =
                    types.member(current, if is_field { self.as_bits(index).unwrap_or(0) } else { 0 });
                current = member;
                if is_field {
                    return Step::Bytes(offset as i64);
                }
            }
            let stride = types.size(current);
            self.as_int(index)
                .map_or(Step::Scaled(index, stride), |count| Step::Bytes(count.wrapping_mul(stride as i64)))
        })
    }

    /// The bytes that a scalar GEP adds, if all its indices are constants.
    pub fn constant_offset(&self, value: Value, types: &Types) -> Option<i64> {
        let (Op::Gep(_), Type::Ptr(_)) = (self.op(value), self.ty(value)) else { return None };
        self.gep_steps(value, types).try_fold(0i64, |sum, step| match step {
            Step::Bytes(bytes) => Some(sum.wrapping_add(bytes)),
            Step::Scaled(..) => None,
        })
    }

    /// A pointer as a base, and the constant bytes that GEPs add to it.
    pub fn strip_offsets(&self, mut pointer: Value, types: &Types) -> (Value, i64) {
        let mut offset = 0i64;
        for _ in 0..MAX_STRIPPED {
            let Some(bytes) = self.constant_offset(pointer, types) else { break };
            (pointer, offset) = (self.arg(pointer, 0), offset.wrapping_add(bytes));
        }
        (pointer, offset)
    }
}
