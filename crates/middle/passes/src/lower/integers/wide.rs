//! Splits integers whose width is a multiple of 64 into words.
//!
//! A split value is replaced by a bitcast of the vector of its words, which users look through.

use ir::BinaryOp::{self, *};
use ir::IntPredicate::{self, Eq, Ne, Slt, Uge, Ult};
use ir::{Builder, CastOp, Function, Intrinsic, Op, Operands, Result, Rewrite, Type, Types, Value, bail};

use crate::util::{regroup, split_phis};

fn is_wide(func: &Function, value: Value) -> bool {
    matches!(func.ty(value), Type::Int(65..))
}

pub(super) fn split(func: &mut Function, types: &Types) -> Result {
    if func.all_insts().any(|inst| func.op(inst) == Op::Switch && is_wide(func, func.arg(inst, 0))) {
        crate::lower::lower_switch(func, 0);
    }
    func.rewrite(|b, inst| match b.op(inst) {
        Op::Binary(op) if op.is_integer_division() && is_wide(b, inst) => {
            Rewrite::Replace(divide(b, op, b.operands(inst)))
        }
        _ => Rewrite::Keep,
    });
    let mut as_vector = |b: &mut Builder<'_>, value: Value| {
        let vector = b.bitcast(value, Type::I64.by((b.ty(value).bits() / 64) as u16));
        (0..b.ty(vector).lanes()).map(|lane| b.lane(vector, lane)).collect()
    };
    split_phis(func, &is_wide, &mut as_vector, &mut |b, ty, words| join(b, words, ty));
    func.try_rewrite(|b, inst| match b.op(inst) {
        Op::ExtractElement if b.op(b.arg(inst, 0)) == Op::Compose || b.op(b.arg(inst, 0)).is_constant() => {
            Ok(b.as_bits(b.arg(inst, 1)).map(|lane| b.lane(b.arg(inst, 0), lane as u16)).into())
        }
        _ if is_wide(b, inst) || b.args(inst).iter().any(|&arg| is_wide(b, arg)) => lower(b, inst, types),
        _ => Ok(Rewrite::Keep),
    })
}

fn join(b: &mut Builder<'_>, words: &[Value], ty: Type) -> Value {
    let vector = b.compose(Type::I64.by(words.len() as u16), words);
    b.bitcast(vector, ty)
}

fn words_of(b: &mut Builder<'_>, value: Value) -> Operands {
    let count = b.ty(value).bits().div_ceil(64) as u16;
    match b.op(value) {
        Op::ConstAggregate => b.copy_args(value),
        Op::Const(low) => (0..count).map(|index| b.constant(Type::I64, if index == 0 { low } else { 0 })).collect(),
        Op::Undef => Operands::from_elem(b.zero(Type::I64), count.into()),
        _ => (0..count).map(|lane| b.lane(b.arg(value, 0), lane)).collect(),
    }
}

fn lower(b: &mut Builder<'_>, inst: Value, types: &Types) -> Result<Rewrite> {
    let (op, ty, args) = (b.op(inst), b.ty(inst), b.copy_args(inst));
    let count = ty.bits().div_ceil(64) as usize;
    let words: Operands = match op {
        Op::Cast(CastOp::Bitcast) if is_wide(b, args[0]) => {
            let words = words_of(b, args[0]);
            let lanes = if ty.scalar() == Type::I64 { words } else { regroup(b, &words, ty.scalar(), types) };
            return Ok(Rewrite::Replace(b.compose(ty, &lanes)));
        }
        Op::Cast(CastOp::Bitcast) if b.ty(args[0]).scalar() == Type::I64 => return Ok(Rewrite::Keep),
        Op::Cast(CastOp::Bitcast) => {
            let lanes: Operands = (0..b.ty(args[0]).lanes()).map(|lane| b.lane(args[0], lane)).collect();
            regroup(b, &lanes, Type::I64, types)
        }
        Op::Cast(cast @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)) => {
            let is_signed = cast == CastOp::SExt;
            let mut words = if is_wide(b, args[0]) {
                words_of(b, args[0])
            } else {
                Operands::from_elem(b.resize(args[0], Type::I64, is_signed), 1)
            };
            let filler = extension_word(b, &words, is_signed);
            words.resize(count, filler);
            words
        }
        Op::Binary(op) => {
            let (left, right) = (words_of(b, args[0]), words_of(b, args[1]));
            match op {
                Add | Sub => add(b, op, &left, &right),
                Mul => multiply(b, &left, &right),
                Shl | LShr | AShr => shift(b, op, left, right[0]),
                _ => left.into_iter().zip(right).map(|(left, right)| b.binary(op, left, right)).collect(),
            }
        }
        Op::ICmp(predicate) => {
            let (left, right) = (words_of(b, args[0]), words_of(b, args[1]));
            return Ok(Rewrite::Replace(compare(b, predicate, &left, &right)));
        }
        Op::Select => words_of(b, args[1])
            .into_iter()
            .zip(words_of(b, args[2]))
            .map(|(left, right)| b.select(args[0], left, right))
            .collect(),
        Op::Freeze => words_of(b, args[0]),
        Op::Gep(_) | Op::ExtractElement | Op::InsertElement if !is_wide(b, inst) => {
            for (slot, arg) in args.into_iter().enumerate().filter(|&(_, arg)| is_wide(b, arg)).collect::<Vec<_>>() {
                b.args_mut(inst)[slot] = words_of(b, arg)[0];
            }
            return Ok(Rewrite::Keep);
        }
        Op::Intrinsic(intrinsic) if intrinsic != Intrinsic::Printf => {
            bail!(b.blame(inst), "'{}' is not supported on integers of over 64 bits", intrinsic.name())
        }
        _ => bail!(b.blame(inst), "this operation is not supported on integers of over 64 bits"),
    };
    Ok(Rewrite::Replace(if count == 1 { b.resize(words[0], ty, false) } else { join(b, &words, ty) }))
}

/// What lies above the top word.
fn extension_word(b: &mut Builder<'_>, words: &[Value], is_signed: bool) -> Value {
    if is_signed { b.binary_imm(AShr, words[words.len() - 1], 63) } else { b.zero(Type::I64) }
}

fn add(b: &mut Builder<'_>, op: BinaryOp, left: &[Value], right: &[Value]) -> Operands {
    let mut carry: Option<Value> = None;
    let step = |b: &mut Builder<'_>, first: Value, second: Value| {
        let result = b.binary(op, first, second);
        (result, if op == Add { b.icmp(Ult, result, second) } else { b.icmp(Ult, first, second) })
    };
    let word = |(&left, &right): (&Value, &Value)| {
        let (mut result, mut overflows) = step(b, left, right);
        if let Some(carry) = carry {
            let carry = b.cast(CastOp::ZExt, carry, Type::I64);
            let again;
            (result, again) = step(b, result, carry);
            overflows = b.binary(Or, overflows, again);
        }
        carry = Some(overflows);
        result
    };
    left.iter().zip(right).map(word).collect()
}

/// Long multiplication in 32-bit digits, whose products and carries fit in a word.
fn multiply(b: &mut Builder<'_>, left: &[Value], right: &[Value]) -> Operands {
    let halves =
        |b: &mut Builder<'_>, word: Value| [b.binary_imm(And, word, u32::MAX.into()), b.binary_imm(LShr, word, 32)];
    let [left, right] = [left, right].map(|words| words.iter().flat_map(|&word| halves(b, word)).collect::<Vec<_>>());
    let zero = b.zero(Type::I64);
    let mut digits = vec![zero; left.len()];
    for (row, &factor) in left.iter().enumerate() {
        let mut carry = zero;
        for (digit, &other) in digits[row..].iter_mut().zip(&right) {
            let product = b.binary(Mul, factor, other);
            let sum = [*digit, carry]
                .into_iter()
                .filter(|&addend| addend != zero)
                .fold(product, |sum, addend| b.binary(Add, sum, addend));
            [*digit, carry] = halves(b, sum);
        }
    }
    let word = |pair: &[Value]| {
        let high = b.binary_imm(Shl, pair[1], 32);
        b.binary(Or, pair[0], high)
    };
    digits.chunks(2).map(word).collect()
}

/// Moves whole words, a power of two at a time, and then bits.
fn shift(b: &mut Builder<'_>, op: BinaryOp, mut words: Operands, count: Value) -> Operands {
    let filler = extension_word(b, &words, op == AShr);
    // From here on, bits move towards the first word.
    let (toward, away) = if op == Shl { (Shl, LShr) } else { (LShr, Shl) };
    if op == Shl {
        words.reverse();
    }
    let known = b.as_bits(count);
    for distance in (0..).map(|log2| 1 << log2).take_while(|&distance| distance < words.len()).collect::<Vec<usize>>() {
        let moved = words.iter().copied().skip(distance).chain(std::iter::repeat(filler));
        words = match known {
            Some(count) if count & (64 * distance as u64) == 0 => continue,
            Some(_) => moved.take(words.len()).collect(),
            None => {
                let bit = b.binary_imm(And, count, 64 * distance as i64);
                let moves = b.icmp_imm(Ne, bit, 0);
                words.iter().zip(moved).map(|(&stays, moved)| b.select(moves, moved, stays)).collect()
            }
        };
    }
    if known.is_none_or(|count| count % 64 != 0) {
        let (bits, rest) = (b.binary_imm(And, count, 63), b.not(count));
        let rest = b.binary_imm(And, rest, 63);
        let neighbours = words.iter().copied().skip(1).chain([filler]);
        let word = |(&word, next): (&Value, Value)| {
            // Two steps, since the incoming bits move by 64 when the count is 0.
            let (own, nearly) = (b.binary(toward, word, bits), b.binary(away, next, rest));
            let incoming = b.binary_imm(away, nearly, 1);
            b.binary(Or, own, incoming)
        };
        words = words.iter().zip(neighbours).map(word).collect();
    }
    if op == Shl {
        words.reverse();
    }
    words
}

/// The highest words that differ decide.
fn compare(b: &mut Builder<'_>, predicate: IntPredicate, left: &[Value], right: &[Value]) -> Value {
    let mut outcome = b.icmp(predicate.unsigned(), left[0], right[0]);
    for index in 1..left.len() {
        let own =
            b.icmp(if index + 1 == left.len() { predicate } else { predicate.unsigned() }, left[index], right[index]);
        let is_tie = b.icmp(Eq, left[index], right[index]);
        outcome = b.select(is_tie, outcome, own);
    }
    outcome
}

/// Long division, a bit at a time, in operations that are split afterwards.
fn divide(b: &mut Builder<'_>, op: BinaryOp, operands: [Value; 2]) -> Value {
    let ty = b.ty(operands[0]);
    let negate_if = |b: &mut Builder<'_>, condition: Value, value: Value| {
        let negated = b.negate(value);
        b.select(condition, negated, value)
    };
    let signs = matches!(op, SDiv | SRem).then(|| operands.map(|operand| b.icmp_imm(Slt, operand, 0)));
    let [dividend, divisor] =
        signs.map_or(operands, |signs| [0, 1].map(|side| negate_if(b, signs[side], operands[side])));
    let (before, body, after) = (b.block, b.add_block(Some("divide".into())), b.add_block(None));
    b.jump(body);

    b.block = body;
    let starts = [dividend, b.zero(ty), b.i32(ty.bits() as i32)];
    let [bits, remainder, left] = starts.map(|start| b.phi(b.ty(start), &[(before, start)]));
    let (top, doubled, overflows) = (
        b.binary_imm(LShr, bits, i64::from(ty.bits()) - 1),
        b.binary_imm(Shl, remainder, 1),
        b.icmp_imm(Slt, remainder, 0),
    );
    let trial = b.binary(Or, doubled, top);
    let is_enough = b.icmp(Uge, trial, divisor);
    let (fits, reduced) = (b.binary(Or, is_enough, overflows), b.binary(Sub, trial, divisor));
    let (shifted, digit) = (b.binary_imm(Shl, bits, 1), b.cast(CastOp::ZExt, fits, ty));
    let next = [b.binary(Or, shifted, digit), b.select(fits, reduced, trial), b.binary_imm(Sub, left, 1)];
    [bits, remainder, left].into_iter().zip(next).for_each(|(phi, value)| b.add_incoming(phi, body, value));
    let goes_on = b.icmp_imm(Ne, next[2], 0);
    b.branch(goes_on, body, after);

    b.block = after;
    let result = next[usize::from(matches!(op, URem | SRem))];
    let is_negative = signs.map(|[first, second]| if op == SDiv { b.binary(Xor, first, second) } else { first });
    is_negative.map_or(result, |is_negative| negate_if(b, is_negative, result))
}
