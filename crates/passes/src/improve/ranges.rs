//! Follows the least and greatest value of each integer, through arithmetic, branches and loop counters.
//!
//! With them it decides comparisons, makes signed operations unsigned, and moves 64-bit arithmetic that fits
//! into 32 bits. Known bits cannot do that, since they know nothing of the conditions above an instruction.

use ir::analysis::{Cfg, Dominators, KnownBits, Visit};
use ir::{
    BinaryOp, Block, Builder, CastOp, Flags, Function, IntPredicate, Intrinsic, Op, Operands, Rewrite, SecondaryMap,
    Type, Value,
};

use crate::util::split_phis;

/// Signed, with both ends included.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Range(i64, i64);

impl Range {
    fn of_width(bits: u32) -> Range {
        let max = ir::bit_mask(bits.clamp(1, 64) - 1) as i64;
        Range(!max, max)
    }

    fn within(self, outer: Range) -> bool {
        outer.0 <= self.0 && self.1 <= outer.1
    }

    fn union(self, other: Range) -> Range {
        Range(self.0.min(other.0), self.1.max(other.1))
    }

    /// Where they do not meet the code is dead, and either will do.
    fn meet(self, other: Range) -> Range {
        Some(Range(self.0.max(other.0), self.1.min(other.1))).filter(|both| both.0 <= both.1).unwrap_or(self)
    }
}

/// What to do with an instruction.
#[derive(Clone, Copy, Default, PartialEq)]
enum Change {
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

/// Narrowing hides loop counters and common factors from other passes, so it is for last.
pub(crate) fn propagate_ranges(func: &mut Function, narrows: bool) {
    func.remove_unreachable_blocks();
    let cfg = Cfg::new(func);
    let dominators = Dominators::new(&cfg);
    let mut analysis = Analysis {
        func,
        known: KnownBits::new(func),
        ranges: SecondaryMap::new(),
        incoming: SecondaryMap::new(),
        undo: Vec::new(),
        narrows,
    };
    let (mut changes, mut scopes) = (SecondaryMap::new(), Vec::new());
    for visit in dominators.walk() {
        match visit {
            Visit::Enter(block) => {
                scopes.push(analysis.undo.len());
                analysis.enter(block, &cfg, &dominators, &mut changes);
            }
            Visit::Leave(_) => analysis.forget(scopes.pop().unwrap_or(0)),
        }
    }
    if changes.values().any(|change| *change != Change::None) {
        apply(func, &changes);
    }
}

struct Analysis<'f> {
    func: &'f Function,
    known: KnownBits,
    /// What holds in the present block.
    ranges: SecondaryMap<Value, Option<Range>>,
    /// For a phi, the union over the edges that have been seen, and how many those are.
    incoming: SecondaryMap<Value, Option<(Range, usize)>>,
    undo: Vec<(Value, Option<Range>)>,
    narrows: bool,
}

fn is_tracked(ty: Type) -> bool {
    matches!(ty, Type::Int(2..=64))
}

impl Analysis<'_> {
    fn enter(&mut self, block: Block, cfg: &Cfg, dominators: &Dominators, changes: &mut SecondaryMap<Value, Change>) {
        let func = self.func;
        if let &[from] = cfg.predecessors(block) {
            self.assume_edge(from, block);
        }
        for &inst in func.insts(block) {
            if is_tracked(func.ty(inst)) {
                let computed =
                    if func.op(inst) == Op::Phi { self.phi(inst, block, dominators) } else { self.compute(inst) };
                self.ranges[inst] = computed.map(|range| self.stored(inst).meet(range));
            }
            match self.change(inst) {
                Change::None => {}
                change => changes[inst] = change,
            }
        }
        for &next in cfg
            .successors(block)
            .iter()
            .filter(|&&next| !func.phis(next).is_empty() && cfg.predecessors(next).len() <= 8)
        {
            let scope = self.undo.len();
            self.assume_edge(block, next);
            for &phi in func.phis(next).iter().filter(|&&phi| is_tracked(func.ty(phi))) {
                let range = self.range(func.incoming_from(phi, block));
                self.incoming[phi] =
                    Some(self.incoming[phi].map_or((range, 1), |(all, count)| (all.union(range), count + 1)));
            }
            self.forget(scope);
        }
    }

    fn forget(&mut self, scope: usize) {
        self.undo.drain(scope..).rev().for_each(|(value, range)| self.ranges[value] = range);
    }

    fn stored(&self, value: Value) -> Range {
        let by_bits = || {
            let (least, greatest) = self.known.of(value).signed_range();
            Range::of_width(self.func.ty(value).bits()).meet(Range(least, greatest))
        };
        self.func.as_int(value).map(|exact| Range(exact, exact)).or(self.ranges[value]).unwrap_or_else(by_bits)
    }

    /// A condition may have told more about a value's operands since it was computed.
    fn range(&self, value: Value) -> Range {
        let stored = self.stored(value);
        self.compute_with(value, |operand| self.stored(operand)).map_or(stored, |range| stored.meet(range))
    }

    fn compute(&self, inst: Value) -> Option<Range> {
        self.compute_with(inst, |operand| self.range(operand))
    }

    fn compute_with(&self, inst: Value, range: impl Fn(Value) -> Range) -> Option<Range> {
        let func = self.func;
        let arg = |slot: usize| Some(func.arg(inst, slot)).filter(|&arg| is_tracked(func.ty(arg))).map(&range);
        let full = Range::of_width(func.ty(inst).bits());
        match func.op(inst) {
            Op::Binary(op) => {
                let (least, greatest) = binary(op, arg(0)?, arg(1)?)?;
                let fits = i128::from(full.0) <= least && greatest <= full.1.into();
                let clamp = |end: i128| end.clamp(full.0.into(), full.1.into()) as i64;
                (fits || func.flags(inst).contains(Flags::NO_SIGNED_WRAP)).then(|| Range(clamp(least), clamp(greatest)))
            }
            Op::Cast(CastOp::SExt | CastOp::Trunc) | Op::Freeze => arg(0).filter(|range| range.within(full)),
            Op::Cast(CastOp::ZExt) => arg(0).filter(|range| range.0 >= 0),
            Op::Select => Some(arg(1)?.union(arg(2)?)),
            Op::Intrinsic(Intrinsic::SMin) => Some(Range(arg(0)?.0.min(arg(1)?.0), arg(0)?.1.min(arg(1)?.1))),
            Op::Intrinsic(Intrinsic::SMax) => Some(Range(arg(0)?.0.max(arg(1)?.0), arg(0)?.1.max(arg(1)?.1))),
            _ => None,
        }
    }

    /// A counter starts within its first value's range, and goes one way until its latch's test stops it.
    fn phi(&self, phi: Value, block: Block, dominators: &Dominators) -> Option<Range> {
        let (func, (start, seen)) = (self.func, self.incoming[phi]?);
        if seen == func.args(phi).len() {
            return Some(start);
        }
        let (latch, next) = func
            .incoming(phi)
            .find(|&(from, _)| seen + 1 == func.args(phi).len() && dominators.dominates(block, from))?;
        let (_, step) = as_step(func, next).filter(|&(base, _)| base == phi)?;
        // What is known of a value that the loop computes holds in every iteration too.
        let tested = conditions(func, latch, block)
            .find_map(|(predicate, left, right)| (left == next).then(|| implied(predicate, self.stored(right)))?);
        let limit = tested.unwrap_or(Range(i64::MIN, i64::MAX));
        Some(if step > 0 { Range(start.0, start.1.max(limit.1)) } else { Range(start.0.min(limit.0), start.1) })
    }

    fn assume_edge(&mut self, from: Block, to: Block) {
        for (predicate, left, right) in conditions(self.func, from, to) {
            let Some(range) = implied(predicate, self.range(right)).filter(|_| !self.func.op(left).is_constant())
            else {
                continue;
            };
            let narrowed = self.range(left).meet(range);
            self.undo.push((left, self.ranges[left].replace(narrowed)));
            if let Some((base, step)) = as_step(self.func, left) {
                let moved = Range(narrowed.0.saturating_sub(step), narrowed.1.saturating_sub(step));
                let narrowed = self.stored(base).meet(moved);
                self.undo.push((base, self.ranges[base].replace(narrowed)));
            }
        }
    }

    fn change(&self, inst: Value) -> Change {
        let (func, op) = (self.func, self.func.op(inst));
        let numbers = if op == Op::Select { &func.args(inst)[1..] } else { func.args(inst) };
        let Some((&first, &last)) =
            numbers.first().zip(numbers.last()).filter(|&(&first, _)| is_tracked(func.ty(first)))
        else {
            return Change::None;
        };
        if !matches!(
            op,
            Op::Binary(_)
                | Op::ICmp(_)
                | Op::Cast(CastOp::SExt)
                | Op::Select
                | Op::Phi
                | Op::Intrinsic(Intrinsic::SMin | Intrinsic::SMax)
        ) {
            return Change::None;
        }
        let result = if let Op::ICmp(_) = op { Range(0, 0) } else { self.stored(inst) };
        let [left, right] = if op == Op::Phi { [result; 2] } else { [self.range(first), self.range(last)] };
        let are_positive = left.0 >= 0 && right.0 >= 0;
        let unsigned = match op {
            Op::ICmp(predicate) if predicate.is_signed() || predicate.is_equality() || are_positive => {
                match decide(predicate, left, right) {
                    Some(truth) => return Change::Decided(truth),
                    None => op,
                }
            }
            Op::Intrinsic(which) if left.1 <= right.0 || right.1 <= left.0 => {
                return Change::Operand(usize::from((left.1 <= right.0) != (which == Intrinsic::SMin)));
            }
            Op::Binary(BinaryOp::SDiv) if are_positive => Op::Binary(BinaryOp::UDiv),
            Op::Binary(BinaryOp::SRem) if are_positive => Op::Binary(BinaryOp::URem),
            Op::Cast(_) if left.0 >= 0 => return Change::Unsigned(Op::Cast(CastOp::ZExt)),
            _ => op,
        };
        if self.narrows
            && func.ty(first) == Type::I64
            && let Some(narrow) = at_32_bits(unsigned, [left, right, result])
        {
            return narrow;
        }
        if unsigned == op { Change::None } else { Change::Unsigned(unsigned) }
    }
}

/// A value and a constant whose sum this is, with no wrapping.
fn as_step(func: &Function, sum: Value) -> Option<(Value, i64)> {
    let is_exact = func.op(sum) == Op::Binary(BinaryOp::Add) && func.flags(sum).contains(Flags::NO_SIGNED_WRAP);
    is_exact.then(|| Some((func.arg(sum, 0), func.as_int(func.arg(sum, 1))?)))?
}

fn at_32_bits(op: Op, ranges @ [_, right, result]: [Range; 3]) -> Option<Change> {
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

/// The comparisons of integers that hold on an edge, each both ways round.
fn conditions(func: &Function, from: Block, to: Block) -> impl Iterator<Item = (IntPredicate, Value, Value)> + use<> {
    let (branch, mut found) = (func.terminator(from), smallvec::SmallVec::<[_; 4]>::new());
    let is_choice = func.op(branch) == Op::Branch && func.targets(branch)[0] != func.targets(branch)[1];
    let (mut pending, holds) =
        (if is_choice { func.copy_args(branch) } else { Operands::new() }, func.targets(branch)[0] == to);
    for _ in 0..8 {
        let Some(condition) = pending.pop() else { break };
        match func.op(condition) {
            Op::ICmp(predicate) if is_tracked(func.ty(func.arg(condition, 0))) => {
                let (predicate, [left, right]) =
                    (if holds { predicate } else { predicate.inverse() }, func.operands(condition));
                found.extend([(predicate, left, right), (predicate.swapped(), right, left)]);
            }
            Op::Binary(op) if op == if holds { BinaryOp::And } else { BinaryOp::Or } => {
                pending.extend_from_slice(func.args(condition))
            }
            _ => {}
        }
    }
    found.into_iter()
}

/// Where a value lies if it stands in this relation to one in `other`.
fn implied(predicate: IntPredicate, other: Range) -> Option<Range> {
    Some(match predicate {
        IntPredicate::Eq => other,
        IntPredicate::Slt => Range(i64::MIN, other.1.checked_sub(1)?),
        IntPredicate::Sle => Range(i64::MIN, other.1),
        IntPredicate::Sgt => Range(other.0.checked_add(1)?, i64::MAX),
        IntPredicate::Sge => Range(other.0, i64::MAX),
        IntPredicate::Ult if other.0 >= 0 => Range(0, other.1 - 1),
        IntPredicate::Ule if other.0 >= 0 => Range(0, other.1),
        _ => return None,
    })
}

fn decide(predicate: IntPredicate, left: Range, right: Range) -> Option<bool> {
    let (always, never) = match predicate.unsigned() {
        IntPredicate::Eq => (false, left.1 < right.0 || right.1 < left.0),
        IntPredicate::Ult => (left.1 < right.0, left.0 >= right.1),
        IntPredicate::Ule => (left.1 <= right.0, left.0 > right.1),
        _ => return decide(predicate.inverse(), left, right).map(|truth| !truth),
    };
    (always || never).then_some(always)
}

/// The exact ends, before any wrapping.
fn binary(op: BinaryOp, left: Range, right: Range) -> Option<(i128, i128)> {
    let [low, high, right_low, right_high] = [left.0, left.1, right.0, right.1].map(i128::from);
    let corners = |apply: fn(i128, i128) -> i128| {
        let ends = [apply(low, right_low), apply(low, right_high), apply(high, right_low), apply(high, right_high)];
        ends.into_iter().min().zip(ends.into_iter().max())
    };
    let is_count = right.within(Range(0, 63));
    match op {
        BinaryOp::Add => Some((low + right_low, high + right_high)),
        BinaryOp::Sub => Some((low - right_high, high - right_low)),
        BinaryOp::Mul => corners(|left, right| left * right),
        BinaryOp::Shl if is_count => corners(|left, count| left << count),
        BinaryOp::AShr if is_count => corners(|left, count| left >> count),
        BinaryOp::LShr if is_count && low >= 0 => corners(|left, count| left >> count),
        BinaryOp::SDiv if right_low > 0 => corners(|left, right| left / right),
        BinaryOp::UDiv if right_low > 0 && low >= 0 => corners(|left, right| left / right),
        BinaryOp::SRem if right_low > 0 => Some((low.clamp(1 - right_high, 0), high.clamp(0, right_high - 1))),
        BinaryOp::URem if right_low > 0 => Some((0, right_high - 1)),
        _ => None,
    }
}

fn apply(func: &mut Function, changes: &SecondaryMap<Value, Change>) {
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
