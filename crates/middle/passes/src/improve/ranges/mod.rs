//! Follows the least and greatest value of each integer, through arithmetic, branches and loop counters.
//!
//! With them it decides comparisons, makes signed operations unsigned, and moves 64-bit arithmetic that fits
//! into 32 bits. Known bits cannot do that, since they know nothing of the conditions above an instruction.

mod change;
mod range;

use ir::analysis::{Cfg, Dominators, KnownBits, Visit};
use ir::{BinaryOp, Block, CastOp, Flags, Function, IntPredicate, Intrinsic, Op, Operands, SecondaryMap, Type, Value};

use change::{Change, apply, at_32_bits};
use range::{Range, binary, decide, implied};

/// Narrowing hides loop counters and common factors from other passes, so it is for last.
pub(crate) fn propagate_ranges(func: &mut Function, narrows: bool) {
    let cfg = func.pruned_cfg();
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
                let computed = if func.is_phi(inst) { self.phi(inst, block, dominators) } else { self.compute(inst) };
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
            Op::Cast(CastOp::SExt | CastOp::Trunc) => arg(0).filter(|range| range.within(full)),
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
