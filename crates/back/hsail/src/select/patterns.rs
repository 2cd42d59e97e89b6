//! Finds the pairs of IR instructions that are one instruction in HSAIL.

use cranelift_entity::{EntitySet, SecondaryMap};
use ir::{BinaryOp, Block, Function, Intrinsic, Op, Type, Value};

use crate::opcodes::Opcode;

#[derive(Clone, Copy)]
pub(super) enum Pattern {
    MultiplyAdd {
        opcode: Opcode,
        letter: char,
        args: [Value; 3],
    },
    /// Some bits of a value, extended as `letter` says.
    Field {
        source: Value,
        offset: u8,
        width: u8,
        letter: char,
    },
    /// A shift takes its count modulo the width anyway, so this one needs no mask.
    WrappingShift {
        count: Value,
    },
}

#[derive(Default)]
pub(super) struct Patterns {
    found: SecondaryMap<Value, Option<Pattern>>,
    absorbed: EntitySet<Value>,
}

impl Patterns {
    /// `layout` puts definitions before their uses.
    pub(super) fn find(func: &Function, layout: &[Block], use_counts: &SecondaryMap<Value, u32>) -> Patterns {
        let (homes, mut uses_left, mut patterns) = (func.defining_blocks(), use_counts.clone(), Patterns::default());
        // Users come first, since an instruction that is absorbed cannot absorb another.
        for &inst in layout.iter().flat_map(|&block| func.insts(block)).rev() {
            // A shift that does without this mask reads the mask's operand too.
            let is_bypassed = uses_left[inst] < use_counts[inst];
            let is_own = |arg: Value| use_counts[arg] == 1 && homes[arg] == homes[inst] && !is_bypassed;
            let Some((inner, pattern)) = recognize(func, inst, &is_own).filter(|_| !patterns.is_absorbed(inst)) else {
                continue;
            };
            patterns.found[inst] = Some(pattern);
            uses_left[inner] -= 1;
            patterns.absorbed.extend((uses_left[inner] == 0).then_some(inner));
        }
        patterns
    }

    pub(super) fn of(&self, inst: Value) -> Option<Pattern> {
        self.found[inst]
    }

    /// Whether all of an instruction's users do its work themselves.
    pub(super) fn is_absorbed(&self, inst: Value) -> bool {
        self.absorbed.contains(inst)
    }
}

/// The operand that an instruction can do without, and how. `is_own` says that an operand has no other purpose.
fn recognize(func: &Function, inst: Value, is_own: &dyn Fn(Value) -> bool) -> Option<(Value, Pattern)> {
    use BinaryOp::{AShr, Add, And, LShr, Mul, Shl};
    let (Op::Binary(op), Type::I32 | Type::I64) = (func.op(inst), func.ty(inst)) else { return None };
    let ([left, right], bits) = (func.operands(inst), u64::from(func.ty(inst).bits()));
    let with_constant = |value: Value, op: BinaryOp| match *func.args(value) {
        [source, constant] if func.op(value) == Op::Binary(op) => Some((source, func.as_bits(constant)?)),
        _ => None,
    };
    let field = |source, offset: u64, width: u64, letter| {
        let is_inside = offset < bits && (1..bits).contains(&width) && offset + width <= bits;
        (is_inside && is_own(left))
            .then_some((left, Pattern::Field { source, offset: offset as u8, width: width as u8, letter }))
    };
    match (op, func.as_bits(right)) {
        (Add, _) => [(left, right), (right, left)].into_iter().find_map(|(product, addend)| {
            let (opcode, letter) = match func.op(product) {
                Op::Binary(Mul) => (Opcode::Mad, 'u'),
                Op::Intrinsic(Intrinsic::SMul24) => (Opcode::Mad24, 's'),
                Op::Intrinsic(Intrinsic::UMul24) => (Opcode::Mad24, 'u'),
                _ => return None,
            };
            let args = [func.arg(product, 0), func.arg(product, 1), addend];
            is_own(product).then_some((product, Pattern::MultiplyAdd { opcode, letter, args }))
        }),
        (And, Some(mask)) if mask.wrapping_add(1).is_power_of_two() => {
            let (source, offset) = with_constant(left, LShr).or(with_constant(left, AShr))?;
            field(source, offset, mask.count_ones().into(), 'u')
        }
        (LShr | AShr, Some(down)) => {
            let (source, up) = with_constant(left, Shl)?;
            field(source, down.checked_sub(up)?, bits.checked_sub(down)?, if op == AShr { 's' } else { 'u' })
        }
        (Shl | LShr | AShr, None) => {
            let (count, _) = with_constant(right, And).filter(|&(_, mask)| mask == bits - 1)?;
            Some((right, Pattern::WrappingShift { count }))
        }
        _ => None,
    }
}
