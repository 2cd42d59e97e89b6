//! Which bits of each scalar integer, of up to 64 bits, are the same in every run.
//!
//! One sweep in reverse postorder. A loop's phi knows nothing from its back edge, unless it is a counter.

use cranelift_entity::SecondaryMap;

use super::reverse_postorder;
use crate::{BinaryOp, CastOp, Flags, Function, Intrinsic, Op, Type, Value, bit_mask, sign_extend};

/// Only bits within the value's width are set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bits {
    pub zeros: u64,
    pub ones: u64,
    width: u8,
    /// How many of the top bits equal the sign, itself included.
    signs: u8,
}

impl Bits {
    fn new(zeros: u64, ones: u64, width: u32) -> Bits {
        let (zeros, ones) = (zeros & bit_mask(width), ones & bit_mask(width));
        let signs = (zeros << (64 - width)).leading_ones().max((ones << (64 - width)).leading_ones());
        Bits { zeros, ones, width: width as u8, signs: signs.max(1) as u8 }
    }

    fn unknown(width: u32) -> Bits {
        Bits::new(0, 0, width)
    }

    fn at_most(max: u64, width: u32) -> Bits {
        Bits::new(!bit_mask(64 - max.leading_zeros()), 0, width)
    }

    fn with_signs(self, signs: u32) -> Bits {
        let (width, top) = (u32::from(self.width), 1 << (self.width - 1));
        let signs = signs.clamp(self.signs.into(), width);
        let spread = |bits: u64| if bits & top != 0 { bits | !bit_mask(width - signs) } else { bits };
        Bits { signs: signs as u8, ..Bits::new(spread(self.zeros), spread(self.ones), width) }
    }

    fn with_zeros(self, zeros: u64) -> Bits {
        Bits::new(self.zeros | zeros & !self.ones, self.ones, self.width.into()).with_signs(self.signs.into())
    }

    /// What holds of a value that is one of these two.
    fn either(self, other: Bits) -> Bits {
        Bits {
            zeros: self.zeros & other.zeros,
            ones: self.ones & other.ones,
            signs: self.signs.min(other.signs),
            ..self
        }
    }

    /// The largest unsigned value. It is also the set of bits that may be 1.
    pub fn max(self) -> u64 {
        if self.width == 0 { u64::MAX } else { !self.zeros & bit_mask(self.width.into()) }
    }

    pub fn leading_zeros(self, width: u32) -> u32 {
        (self.zeros << (64 - width.min(64))).leading_ones()
    }

    pub fn trailing_zeros(self) -> u32 {
        self.zeros.trailing_ones()
    }

    pub fn is_non_negative(self) -> bool {
        self.width > 0 && self.zeros >> (self.width - 1) == 1
    }

    pub fn constant(self) -> Option<u64> {
        (self.width > 0 && self.max() == self.ones).then_some(self.ones)
    }

    /// The least and greatest signed values.
    pub fn signed_range(self) -> (i64, i64) {
        if self.is_non_negative() {
            return (self.ones as i64, self.max() as i64);
        }
        let max = bit_mask(self.width.checked_sub(self.signs).filter(|_| self.width > 0).unwrap_or(63).into()) as i64;
        (!max, max)
    }

    fn add(self, other: Bits, carry: u64) -> Bits {
        let highest = self.max().wrapping_add(other.max()).wrapping_add(carry);
        let lowest = self.ones.wrapping_add(other.ones).wrapping_add(carry);
        let known_carries = !(highest ^ self.zeros ^ other.zeros) | (lowest ^ self.ones ^ other.ones);
        let known = (self.zeros | self.ones) & (other.zeros | other.ones) & known_carries;
        Bits::new(!highest & known, lowest & known, self.width.into())
            .with_signs(u32::from(self.signs.min(other.signs)) - 1)
    }

    fn multiply(self, other: Bits) -> Bits {
        let width = u32::from(self.width);
        let product = Bits::at_most(self.max().saturating_mul(other.max()), width);
        let signs = (u32::from(self.signs + other.signs)).saturating_sub(width + 1);
        product.with_zeros(bit_mask(self.trailing_zeros() + other.trailing_zeros())).with_signs(signs)
    }
}

#[derive(Default)]
pub struct KnownBits {
    facts: SecondaryMap<Value, Option<Bits>>,
}

impl KnownBits {
    pub fn new(func: &Function) -> KnownBits {
        let mut known = KnownBits::default();
        known.facts.resize(func.value_count());
        for block in reverse_postorder(func) {
            func.insts(block).iter().for_each(|&inst| _ = known.learn(func, inst));
        }
        known
    }

    /// Nothing is known of a value that has not been seen.
    pub fn of(&self, value: Value) -> Bits {
        self.facts[value].unwrap_or_default()
    }

    /// How many of the top bits equal the sign, itself included.
    pub fn sign_bits(&self, value: Value) -> u32 {
        self.of(value).signs.max(1).into()
    }

    /// Works out a new or changed value from its operands.
    pub fn learn(&mut self, func: &Function, value: Value) -> Bits {
        for &arg in func.args(value) {
            if self.facts[arg].is_none() && !func.op(arg).is_instruction() {
                self.learn(func, arg);
            }
        }
        let bits = match func.ty(value) {
            Type::Int(width @ ..=64) => self.compute(func, value, width.into()),
            _ => Bits::default(),
        };
        self.facts[value] = Some(bits);
        bits
    }

    fn operand(&self, func: &Function, value: Value) -> Bits {
        let known = self.facts[value].filter(|bits| bits.width > 0);
        known.unwrap_or_else(|| Bits::unknown(func.ty(value).bits().clamp(1, 64)))
    }

    fn compute(&self, func: &Function, value: Value, width: u32) -> Bits {
        let arg = |index| self.operand(func, func.arg(value, index));
        match func.op(value) {
            Op::Const(bits) => Bits::new(!bits, bits, width),
            Op::Binary(op) => binary(op, arg(0), arg(1), func.flags(value)),
            Op::Cast(CastOp::Trunc) => {
                let dropped = func.ty(func.arg(value, 0)).bits() - width;
                Bits::new(arg(0).zeros, arg(0).ones, width).with_signs(u32::from(arg(0).signs).saturating_sub(dropped))
            }
            Op::Cast(CastOp::ZExt) => Bits::new(!arg(0).max(), arg(0).ones, width),
            Op::Cast(CastOp::SExt) => {
                let (narrow, from) = (arg(0), u32::from(arg(0).width));
                let extend = |bits| sign_extend(bits, from) as u64;
                Bits::new(extend(narrow.zeros), extend(narrow.ones), width)
                    .with_signs(u32::from(narrow.signs) + width - from)
            }
            Op::Select => arg(1).either(arg(2)),
            Op::Phi => self.phi(func, value).unwrap_or(Bits::unknown(width)),
            Op::Intrinsic(intrinsic) => self.intrinsic(func, value, intrinsic, width),
            _ => Bits::unknown(width),
        }
    }

    fn phi(&self, func: &Function, phi: Value) -> Option<Bits> {
        let width = func.ty(phi).bits();
        let incoming = |&value: &Value| {
            let value = func.resolve(value);
            let (Op::Binary(op), None) = (func.op(value), self.facts[value]) else { return self.operand(func, value) };
            let [left, right] = func.operands(value).map(|operand| func.resolve(operand));
            let step = func.as_bits(right).map_or(self.operand(func, right), |bits| Bits::new(!bits, bits, width));
            let sign = 1 << (width - 1);
            // What a step preserves: it holds of the phi if it holds of the first value.
            let preserved = match op {
                _ if left != phi => 0,
                BinaryOp::Add if step.is_non_negative() && func.flags(value).contains(Flags::NO_SIGNED_WRAP) => {
                    sign | bit_mask(step.trailing_zeros())
                }
                BinaryOp::Add | BinaryOp::Sub => bit_mask(step.trailing_zeros()),
                BinaryOp::LShr | BinaryOp::AShr | BinaryOp::UDiv => sign,
                _ => 0,
            };
            Bits::new(preserved, 0, width)
        };
        let merged = func.args(phi).iter().map(incoming).reduce(Bits::either)?;
        let has_back_edge = func.args(phi).iter().any(|&value| self.facts[func.resolve(value)].is_none());
        // A step keeps only an unbroken run of low zeros.
        let kept = bit_mask(merged.trailing_zeros()) | merged.zeros & 1 << (width - 1);
        Some(if has_back_edge { Bits::new(kept, 0, width) } else { merged })
    }

    fn intrinsic(&self, func: &Function, value: Value, intrinsic: Intrinsic, width: u32) -> Bits {
        let arg = |index| self.operand(func, func.arg(value, index));
        let group_size = || {
            let required = func.attributes.required_group_size.map(|size| size[func.constant_arg(value, 0) as usize]);
            u64::from(required.or(func.attributes.max_group_size).unwrap_or(u16::MAX.into()))
        };
        match intrinsic {
            Intrinsic::LocalId => Bits::at_most(group_size().saturating_sub(1), width),
            Intrinsic::LocalSize | Intrinsic::EnqueuedLocalSize => Bits::at_most(group_size(), width),
            Intrinsic::GroupId | Intrinsic::GroupCount => Bits::at_most(u32::MAX.into(), width),
            Intrinsic::Dimensions => Bits::at_most(3, width),
            Intrinsic::Ctlz | Intrinsic::Cttz | Intrinsic::Ctpop => Bits::at_most(width.into(), width),
            Intrinsic::UMin => {
                arg(0).either(arg(1)).with_zeros(Bits::at_most(arg(0).max().min(arg(1).max()), width).zeros)
            }
            Intrinsic::SMax if arg(0).is_non_negative() || arg(1).is_non_negative() => {
                arg(0).either(arg(1)).with_zeros(1 << (width - 1))
            }
            Intrinsic::SMin if arg(0).is_non_negative() && arg(1).is_non_negative() => {
                Bits::at_most(arg(0).max().min(arg(1).max()), width)
            }
            Intrinsic::UMax | Intrinsic::SMin | Intrinsic::SMax => arg(0).either(arg(1)),
            Intrinsic::UMul24 if arg(0).max().max(arg(1).max()) >> 24 == 0 => arg(0).multiply(arg(1)),
            Intrinsic::UMulHi => {
                Bits::at_most(((u128::from(arg(0).max()) * u128::from(arg(1).max())) >> width) as u64, width)
            }
            _ => Bits::unknown(width),
        }
    }
}

fn binary(op: BinaryOp, left: Bits, right: Bits, flags: Flags) -> Bits {
    let width = u32::from(left.width);
    let common_signs = u32::from(left.signs.min(right.signs));
    let shift = right.constant().filter(|&count| count < width.into()).map(|count| count as u32);
    let both_non_negative = left.is_non_negative() && right.is_non_negative();
    let result = match (op, shift) {
        (BinaryOp::And, _) => {
            Bits::new(left.zeros | right.zeros, left.ones & right.ones, width).with_signs(common_signs)
        }
        (BinaryOp::Or, _) => {
            Bits::new(left.zeros & right.zeros, left.ones | right.ones, width).with_signs(common_signs)
        }
        (BinaryOp::Xor, _) => {
            let (same, different) =
                (left.zeros & right.zeros | left.ones & right.ones, left.zeros & right.ones | left.ones & right.zeros);
            Bits::new(same, different, width).with_signs(common_signs)
        }
        (BinaryOp::Add, _) => left.add(right, 0),
        (BinaryOp::Sub, _) => left.add(Bits { zeros: right.ones, ones: right.zeros, ..right }, 1),
        (BinaryOp::Mul, _) => left.multiply(right),
        (BinaryOp::Shl, Some(count)) => Bits::new(left.zeros << count | bit_mask(count), left.ones << count, width)
            .with_signs(u32::from(left.signs).saturating_sub(count)),
        (BinaryOp::Shl, None) => Bits::new(bit_mask(left.trailing_zeros()), 0, width),
        (BinaryOp::LShr, Some(count)) => Bits::new(!(left.max() >> count), left.ones >> count, width),
        (BinaryOp::AShr, Some(count)) => {
            let shift = |bits| (sign_extend(bits, width) >> count) as u64;
            Bits::new(shift(left.zeros), shift(left.ones), width).with_signs(u32::from(left.signs) + count)
        }
        (BinaryOp::AShr, None) => Bits::new(left.zeros & 1 << (width - 1), 0, width).with_signs(left.signs.into()),
        (BinaryOp::LShr, None) => Bits::at_most(left.max(), width),
        (BinaryOp::UDiv, _) => Bits::at_most(left.max() / right.ones.max(1), width),
        (BinaryOp::URem, _) => Bits::at_most(left.max().min(right.max().wrapping_sub(1)), width),
        (BinaryOp::SDiv, _) if right.is_non_negative() => Bits::unknown(width).with_signs(left.signs.into()),
        (BinaryOp::SRem, _) if left.is_non_negative() => Bits::at_most(left.max(), width),
        (BinaryOp::SRem, _) => Bits::unknown(width).with_signs(left.signs.max(right.signs).into()),
        _ => Bits::unknown(width),
    };
    let keeps_sign =
        flags.contains(Flags::NO_SIGNED_WRAP) && matches!(op, BinaryOp::Add | BinaryOp::Mul | BinaryOp::Shl);
    if keeps_sign && both_non_negative { result.with_zeros(1 << (width - 1)) } else { result }
}
