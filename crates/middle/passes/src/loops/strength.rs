//! Strength reduction: a 64-bit address that takes a multiplication in every iteration, but only ever
//! moves by the same step, becomes a pointer that the loop carries.
//!
//! Needs addresses lowered and invariants hoisted, and leaves dead code.

use ir::analysis::KnownBits;
use ir::{BinaryOp, Block, Builder, CastOp, Flags, Function, Op, Type, Value};

use super::canonicalize;

/// An address is carried if it costs about this many instructions. Carrying it costs two.
const WORTHWHILE: u32 = 4;
/// Each carried pointer takes two registers.
const MOST_POINTERS: usize = 4;
const MOST_DEPTH: u32 = 8;

/// A value as it counts in an address. One of 32 bits is extended, so it must promise not to wrap.
#[derive(Clone, Copy)]
struct Term {
    value: Value,
    promise: Flags,
}

/// A term that grows by the same amount in each iteration.
enum Affine {
    Fixed(Term),
    Counter { start: Term, step: Term },
    Sum(Op, Box<[Affine; 2]>),
    Scaled(BinaryOp, Box<Affine>, Term),
}

struct Recognizer<'a> {
    func: &'a Function,
    known: &'a KnownBits,
    is_inside: &'a dyn Fn(Value) -> bool,
    header: Block,
    preheader: Block,
    latch: Block,
}

pub(crate) fn reduce_strength(func: &mut Function) {
    if func.is_single_block() || !func.all_insts().any(|inst| func.op(inst) == Op::Binary(BinaryOp::Mul)) {
        return;
    }
    let (cfg, loops) = canonicalize(func);
    if loops.is_empty() {
        return;
    }
    let (homes, known) = (func.defining_blocks(), KnownBits::new(func));
    for id in loops.inner_first().filter(|&id| loops[id].is_innermost) {
        let (Some(preheader), header, latch) = (loops.preheader(id, &cfg), loops[id].header, loops[id].latches[0])
        else {
            continue;
        };
        let is_inside = |value: Value| homes[value].expand().is_some_and(|home| loops.contains(id, home));
        let recognizer = Recognizer { func, known: &known, is_inside: &is_inside, header, preheader, latch };
        let mut found: Vec<(Value, Affine)> = Vec::new();
        for mut pointer in
            loops.blocks(id).iter().flat_map(|&block| func.insts(block)).filter_map(|&inst| func.accessed_pointer(inst))
        {
            while matches!(func.op(pointer), Op::Gep(_)) && func.as_bits(func.arg(pointer, 1)).is_some() {
                pointer = func.arg(pointer, 0);
            }
            let is_wide = matches!(func.op(pointer), Op::Gep(_)) && func.ty(func.arg(pointer, 1)) == Type::I64;
            if is_wide && found.len() < MOST_POINTERS && found.iter().all(|other| other.0 != pointer) {
                let affine = recognizer.recognize(Term { value: pointer, promise: Flags::empty() }, 0);
                found.extend(affine.filter(|(_, cost)| *cost >= WORTHWHILE).map(|(affine, _)| (pointer, affine)));
            }
        }
        for (pointer, affine) in found {
            let (ty, span) = (func.ty(pointer), func.span_of(pointer));
            let (start, Some(step)) = func.before_terminator(preheader, |builder| affine.build(builder)) else {
                continue;
            };
            let carried = Builder::new(func, header, span).phi(ty, &[(preheader, start)]);
            let next = func.before_terminator(latch, |builder| builder.push(Op::Gep(Type::I8), ty, &[carried, step]));
            func.add_incoming(carried, latch, next);
            func.replace(pointer, carried);
        }
    }
    func.commit();
}

impl Recognizer<'_> {
    /// Also gives what computing the term costs in each iteration.
    fn recognize(&self, term: Term, depth: u32) -> Option<(Affine, u32)> {
        let (func, Term { value, promise }) = (self.func, term);
        if !(self.is_inside)(value) {
            return Some((Affine::Fixed(term), 0));
        } else if depth > MOST_DEPTH {
            return None;
        }
        let (op, words) = (func.op(value), if promise.is_empty() { 2 } else { 1 });
        let part = |index: usize| Term { value: func.arg(value, index), promise };
        let keeps_promise =
            |inst: Value| func.flags(inst).contains(promise) || func.flags(inst).contains(Flags::DISJOINT);
        match op {
            Op::Phi if func.phis(self.header).contains(&value) => {
                let next = func.incoming_from(value, self.latch);
                let counts =
                    func.op(next) == Op::Binary(BinaryOp::Add) && func.arg(next, 0) == value && keeps_promise(next);
                let step =
                    Term { value: counts.then(|| func.arg(next, 1)).filter(|&step| !(self.is_inside)(step))?, promise };
                Some((
                    Affine::Counter { start: Term { value: func.incoming_from(value, self.preheader), promise }, step },
                    0,
                ))
            }
            Op::Cast(cast @ (CastOp::SExt | CastOp::ZExt))
                if promise.is_empty() && func.ty(func.arg(value, 0)) == Type::I32 =>
            {
                let (value, is_either) = (func.arg(value, 0), self.known.of(func.arg(value, 0)).is_non_negative());
                let promises = [(CastOp::SExt, Flags::NO_SIGNED_WRAP), (CastOp::ZExt, Flags::NO_UNSIGNED_WRAP)];
                promises
                    .into_iter()
                    .filter(|pair| pair.0 == cast || is_either)
                    .find_map(|(_, promise)| self.recognize(Term { value, promise }, depth + 1))
            }
            _ if !keeps_promise(value) => None,
            Op::Binary(BinaryOp::Or) if !func.flags(value).contains(Flags::DISJOINT) => None,
            Op::Gep(_) | Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Or) => {
                let ((left, left_cost), (right, right_cost)) =
                    (self.recognize(part(0), depth + 1)?, self.recognize(part(1), depth + 1)?);
                let (op, cost) = match op {
                    Op::Gep(_) => (op, 1),
                    _ => (if op == Op::Binary(BinaryOp::Or) { Op::Binary(BinaryOp::Add) } else { op }, words),
                };
                Some((Affine::Sum(op, Box::new([left, right])), left_cost + right_cost + cost))
            }
            Op::Binary(op @ (BinaryOp::Mul | BinaryOp::Shl)) => {
                let side = usize::from(op == BinaryOp::Mul && (self.is_inside)(func.arg(value, 1)));
                let factor = Some(part(1 - side)).filter(|factor| !(self.is_inside)(factor.value))?;
                let (scaled, cost) = self.recognize(part(side), depth + 1)?;
                let own_cost = if func.as_bits(factor.value).is_some() { 0 } else { 2 * words };
                Some((Affine::Scaled(op, Box::new(scaled), factor), cost + own_cost))
            }
            _ => None,
        }
    }
}

impl Term {
    fn build(self, builder: &mut Builder<'_>) -> Value {
        let value = builder.resolve(self.value);
        if self.promise.is_empty() {
            value
        } else {
            builder.resize(value, Type::I64, self.promise == Flags::NO_SIGNED_WRAP)
        }
    }
}

impl Affine {
    /// The value in the first iteration, and the step if there is one. All is computed in 64 bits, where nothing wraps.
    fn build(&self, builder: &mut Builder<'_>) -> (Value, Option<Value>) {
        let apply = |builder: &mut Builder<'_>, op: Op, left: Value, right: Value| match (
            op,
            builder.as_bits(left),
            builder.as_bits(right),
        ) {
            (Op::Binary(BinaryOp::Mul | BinaryOp::Shl), Some(0), _) => left,
            (Op::Binary(BinaryOp::Mul), Some(1), _) | (Op::Binary(BinaryOp::Add), Some(0), _) => right,
            (Op::Binary(BinaryOp::Add) | Op::Gep(_), _, Some(0)) => left,
            _ => builder.push(op, builder.ty(left), &[left, right]),
        };
        match self {
            Affine::Fixed(term) => (term.build(builder), None),
            Affine::Counter { start, step } => (start.build(builder), Some(step.build(builder))),
            Affine::Sum(op, parts) => {
                let [(left, left_step), (right, right_step)] = parts.each_ref().map(|part| part.build(builder));
                let right_step =
                    right_step.map(|step| if *op == Op::Binary(BinaryOp::Sub) { builder.negate(step) } else { step });
                let step = left_step
                    .into_iter()
                    .chain(right_step)
                    .reduce(|one, other| builder.binary(BinaryOp::Add, one, other));
                (apply(builder, *op, left, right), step)
            }
            Affine::Scaled(op, scaled, factor) => {
                let ((start, step), factor) = (scaled.build(builder), factor.build(builder));
                (
                    apply(builder, Op::Binary(*op), start, factor),
                    step.map(|step| apply(builder, Op::Binary(*op), step, factor)),
                )
            }
        }
    }
}
