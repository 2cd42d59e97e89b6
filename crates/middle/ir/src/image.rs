//! Constants as they lie in memory: little-endian, with a vector's lanes packed bit against bit.

use crate::{Function, Op, Operands, Type, Types, Value};

/// The number that up to eight bytes hold.
pub fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

impl Function {
    /// The constant that a load of `ty` finds at the start of `bytes`. Only null pointers can be read.
    pub fn constant_from_bytes(&mut self, ty: Type, bytes: &[u8], types: &Types) -> Option<Value> {
        let bytes = bytes.get(..usize::try_from(types.store_size(ty)).ok()?)?;
        if bytes.iter().all(|&byte| byte == 0) {
            return Some(self.zero(ty));
        }
        let members: Operands = if ty.is_aggregate() {
            let members = (0..types.member_count(ty)).map(|index| types.member(ty, index));
            members.map(|(ty, at)| self.constant_from_bytes(ty, &bytes[at as usize..], types)).collect::<Option<_>>()?
        } else if ty.bits() > 0 {
            (0..ty.lanes())
                .map(|lane| self.number_at(ty.scalar(), bytes, usize::from(lane) * ty.bits() as usize))
                .collect()
        } else {
            return None;
        };
        Some(if ty.is_aggregate() || ty.is_vector() { self.aggregate(ty, &members) } else { members[0] })
    }

    fn number_at(&mut self, ty: Type, bytes: &[u8], first_bit: usize) -> Value {
        let word = |at: usize| {
            let mut window = [0; 16];
            let available = &bytes[at / 8..bytes.len().min(at / 8 + 9)];
            window[..available.len()].copy_from_slice(available);
            (u128::from_le_bytes(window) >> (at % 8)) as u64
        };
        let words: smallvec::SmallVec<[u64; 2]> =
            (0..ty.bits() as usize).step_by(64).map(|at| word(first_bit + at)).collect();
        self.wide_int(ty, &words)
    }

    /// Writes a constant into zeroed `bytes`, with zeros for what is undefined. Each part that is not a plain
    /// number, such as an address, goes to `other` with its byte offset.
    pub fn constant_to_bytes(&self, value: Value, bytes: &mut [u8], types: &Types, other: &mut dyn FnMut(Value, u64)) {
        self.put(value, 0, bytes, types, other);
    }

    fn put(&self, value: Value, bit: u64, bytes: &mut [u8], types: &Types, other: &mut dyn FnMut(Value, u64)) {
        let ty = self.ty(value);
        let lane_bits = u64::from(types.scalar_bits(ty));
        match self.op(value) {
            Op::Const(0) | Op::Undef => {}
            Op::Const(bits) => {
                for at in (0..ty.lanes().into()).map(|lane: u64| bit + lane * lane_bits) {
                    let window = (u128::from(bits) << (at % 8)).to_le_bytes();
                    bytes[at as usize / 8..].iter_mut().zip(window).for_each(|(byte, new)| *byte |= new);
                }
            }
            Op::ConstAggregate | Op::Compose => {
                for (index, &member) in (0..).zip(self.args(value)) {
                    let distance = match ty {
                        Type::Int(_) => 64 * index,
                        Type::Vector(..) => lane_bits * index,
                        _ => 8 * types.member(ty, index).1,
                    };
                    self.put(member, bit + distance, bytes, types, other);
                }
            }
            _ => other(value, bit / 8),
        }
    }
}
