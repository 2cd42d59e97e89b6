//! What known ranges allow to be done with an instruction.

use ir::{BinaryOp, Builder, Flags, Function, Intrinsic, Op, Operands, Rewrite, SecondaryMap, Type, Value};

use super::range::Range;
use crate::util::split_phis;

/// What to do with an instruction.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Change {
    #[default]
    None,
    Decided(bool),
    Operand(usize),
    Unsigned(Op),
    /// To 32 bits. `is_signed` says that the result can be negative.
    Narrowed {
        op: Op,
        flags: Flags,
        is_signed: bool,
    },
}

pub(super) fn at_32_bits(op: Op, ranges @ [_, right, result]: [Range; 3]) -> Option<Change> {
    use BinaryOp::*;
    let all_within = |outer: Range| ranges.iter().all(|range| range.within(outer));
    let (are_signed, are_unsigned) = (all_within(Range::of_width(32)), all_within(Range(0, u32::MAX.into())));
    let narrow = match op {
        _ if !are_signed && !are_unsigned => return None,
        Op::Cast(_) => return None,
        Op::Binary(Shl | AShr | LShr) if !right.within(Range(0, 31)) => return None,
        Op::Binary(LShr | UDiv | URem) if !are_unsigned => return None,
        Op::Binary(SDiv | SRem) if right.0 <= 0 => return None,
        _ if are_signed => op,
        Op::Binary(AShr) => Op::Binary(LShr),
        Op::ICmp(predicate) => Op::ICmp(predicate.unsigned()),
        Op::Intrinsic(which) => Op::Intrinsic(if which == Intrinsic::SMin { Intrinsic::UMin } else { Intrinsic::UMax }),
        _ => op,
    };
    let mut flags = Flags::empty();
    if let Op::Binary(Add | Sub | Mul | Shl) = op {
        flags.set(Flags::NO_SIGNED_WRAP, are_signed);
        flags.set(Flags::NO_UNSIGNED_WRAP, are_unsigned);
    }
    Some(Change::Narrowed { op: narrow, flags, is_signed: result.0 < 0 })
}

pub(super) fn apply(func: &mut Function, changes: &SecondaryMap<Value, Change>) {
    let low_half = |builder: &mut Builder<'_>, value: Value| {
        if builder.ty(value) == Type::I64 { builder.resize(value, Type::I32, true) } else { value }
    };
    for signed in [false, true] {
        split_phis(
            func,
            &|_, phi| matches!(changes[phi], Change::Narrowed { is_signed, .. } if is_signed == signed),
            &mut |builder, value| Operands::from_elem(low_half(builder, value), 1),
            &mut |builder, ty, narrow| builder.resize(narrow[0], ty, signed),
        );
    }
    func.rewrite(|builder, inst| {
        Rewrite::Replace(match changes[inst] {
            Change::None => inst,
            Change::Decided(truth) => builder.bool(truth),
            Change::Operand(slot) => builder.arg(inst, slot),
            Change::Unsigned(op) => builder.push(op, builder.ty(inst), &builder.copy_args(inst)),
            Change::Narrowed { op, flags, is_signed } => {
                let args: Operands = builder.copy_args(inst).into_iter().map(|arg| low_half(builder, arg)).collect();
                let ty = builder.ty(inst);
                let narrow = builder.push_with_flags(op, if ty == Type::I64 { Type::I32 } else { ty }, &args, flags);
                builder.resize(narrow, ty, is_signed)
            }
        })
    });
}
