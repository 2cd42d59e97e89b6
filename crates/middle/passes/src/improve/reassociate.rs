//! Regroups sums of integers: equal terms merge, terms with one factor share it, and what a loop does not change
//! is added first, so that it can be hoisted.
//!
//! Regrouping loses the promise that nothing wraps, so a sum is rebuilt only if that saves work.

use ir::analysis::{Cfg, Dominators, Loops};
use ir::{BinaryOp, Builder, Function, Module, Op, Rewrite, SecondaryMap, Type, Value};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

const MAX_TERMS: usize = 12;

#[derive(Clone, Copy)]
struct Term {
    /// How many loops its value changes in.
    depth: u32,
    value: Value,
    factor: i64,
}

#[derive(Default)]
struct Sum {
    terms: SmallVec<[Term; 4]>,
    constant: i64,
    /// Of the instructions that rebuilding would free.
    cost: Cost,
}

/// How many instructions, and the sum of their loop depths.
#[derive(Clone, Copy, Default)]
struct Cost(u32, u32);

impl Cost {
    fn add(&mut self, depth: u32) {
        *self = Cost(self.0 + 1, self.1 + depth);
    }
}

struct Facts {
    uses: SecondaryMap<Value, u32>,
    depths: SecondaryMap<Value, u32>,
    /// The operands of each addition that stays, which value numbering can share.
    pairs: FxHashSet<[Value; 2]>,
}

pub(crate) fn reassociate(func: &mut Function, _: &Module) {
    let is_sum = |func: &Function, inst: Value| {
        matches!((func.op(inst), func.ty(inst)), (Op::Binary(BinaryOp::Add | BinaryOp::Sub), Type::I32 | Type::I64))
    };
    let cfg = Cfg::new(func);
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    let mut facts = Facts { uses: func.use_counts(), depths: SecondaryMap::new(), pairs: FxHashSet::default() };
    let mut is_inner: SecondaryMap<Value, bool> = SecondaryMap::new();
    for &block in cfg.order() {
        for &inst in func.insts(block) {
            let deepest =
                func.args(inst).iter().map(|&arg| facts.depths[arg]).max().filter(|_| crate::util::is_pure(func, inst));
            facts.depths[inst] = deepest.unwrap_or(u32::MAX).min(loops.depth(block));
            if is_sum(func, inst) {
                func.args(inst).iter().for_each(|&arg| is_inner[arg] = facts.uses[arg] == 1);
            }
        }
    }
    let additions = func.all_insts().filter(|&inst| func.op(inst) == Op::Binary(BinaryOp::Add) && facts.uses[inst] > 1);
    facts.pairs = additions.map(|inst| pair(func.arg(inst, 0), func.arg(inst, 1))).collect();
    func.rewrite(|builder, inst| {
        if !is_sum(builder, inst) || is_inner[inst] {
            return Rewrite::Keep;
        }
        let mut sum = Sum::default();
        sum.gather(builder, &facts, inst, 1, true);
        // An addition cannot be shared with itself.
        let own = pair(builder.arg(inst, 0), builder.arg(inst, 1));
        let was_shared = facts.pairs.remove(&own);
        let Some(new) = sum.rebuild(builder, &facts) else {
            facts.pairs.extend(was_shared.then_some(own));
            return Rewrite::Keep;
        };
        (facts.uses[new], facts.depths[new]) = (facts.uses[new] + facts.uses[inst], facts.depths[inst]);
        Rewrite::Replace(new)
    });
}

fn pair(left: Value, right: Value) -> [Value; 2] {
    [left.min(right), left.max(right)]
}

impl Sum {
    /// Adds `factor * value`. `is_freed` says that the value has no use outside the sum.
    fn gather(&mut self, func: &Function, facts: &Facts, value: Value, factor: i64, is_freed: bool) {
        if let Some(constant) = func.as_int(value) {
            return self.constant = self.constant.wrapping_add(constant.wrapping_mul(factor));
        }
        let scale = func.args(value).get(1).and_then(|&right| func.as_int(right));
        let parts = match (func.op(value), scale) {
            _ if self.cost.0 as usize + self.terms.len() > 2 * MAX_TERMS => [None, None],
            (Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub)), _) if is_freed => {
                [Some(1), Some(if op == BinaryOp::Add { 1 } else { -1 })]
            }
            (Op::Binary(BinaryOp::Mul), Some(scale)) if is_freed => [Some(scale), None],
            (Op::Binary(BinaryOp::Shl), Some(count @ 0..31)) if is_freed => [Some(1 << count), None],
            _ => [None, None],
        };
        if parts[0].is_none() {
            match self.terms.iter_mut().find(|term| term.value == value) {
                Some(term) => term.factor = term.factor.wrapping_add(factor),
                None => self.terms.push(Term { depth: facts.depths[value], value, factor }),
            }
            return;
        }
        self.cost.add(facts.depths[value]);
        for (&arg, scale) in func.args(value).iter().zip(parts.into_iter().flatten()) {
            self.gather(func, facts, arg, factor.wrapping_mul(scale), facts.uses[arg] == 1);
        }
    }

    fn rebuild(mut self, builder: &mut Builder<'_>, facts: &Facts) -> Option<Value> {
        let ty = builder.ty(self.terms.first()?.value);
        self.terms.retain(|term| term.factor as u64 & ir::bit_mask(ty.bits()) != 0);
        // Each group has one magnitude of factor, and they stand in the order of their deepest terms.
        self.terms.sort_by_key(|term| (term.factor.unsigned_abs(), term.depth, term.factor < 0, term.value));
        let mut groups: SmallVec<[&[Term]; 4]> =
            self.terms.chunk_by(|left, right| left.factor.unsigned_abs() == right.factor.unsigned_abs()).collect();
        groups.sort_by_key(|group| (group[group.len() - 1].depth, group[0].factor < 0));

        let start = builder.insts(builder.block).len();
        let mut built = Built { builder, facts, cost: Cost::default() };
        let mut total = None;
        for group in groups {
            if group[0].factor.unsigned_abs() == 1 {
                total = group.iter().fold(total, |total, &term| Some(built.combine(total, term)));
                continue;
            }
            let signs = group.iter().map(|&term| Term { factor: term.factor.signum(), ..term });
            let inner = signs.fold(None, |total, term| Some(built.combine(total, term)))?;
            built.cost.add(inner.depth);
            let value = built.builder.binary_imm(BinaryOp::Mul, inner.value, group[0].factor.wrapping_abs());
            total = Some(built.combine(total, Term { value, ..inner }));
        }
        let constant = Term { depth: 0, value: built.builder.int(ty, self.constant), factor: 1 };
        let is_whole = self.constant == 0 && total.is_some_and(|total| total.factor > 0);
        let (total, cost) = (if is_whole { total? } else { built.combine(total, constant) }, built.cost);
        // A constant in an index that does not wrap becomes an instruction's offset, which is worth keeping.
        let may_hoist = ty == Type::I64 || self.constant == 0;
        if cost.0 < self.cost.0 && cost.1 <= self.cost.1 + 1
            || (cost.0 == self.cost.0 && cost.1 < self.cost.1 && may_hoist)
        {
            return Some(total.value);
        }
        builder.func.blocks[builder.block].insts.truncate(start);
        None
    }
}

struct Built<'a, 'f> {
    builder: &'a mut Builder<'f>,
    facts: &'a Facts,
    cost: Cost,
}

impl Built<'_, '_> {
    /// Adds two terms whose factors are 1 or -1.
    fn combine(&mut self, total: Option<Term>, term: Term) -> Term {
        let Some(total) = total else { return term };
        let (op, left, right) = match (total.factor, term.factor) {
            (1, -1) => (BinaryOp::Sub, total, term),
            (-1, 1) => (BinaryOp::Sub, term, total),
            _ => (BinaryOp::Add, total, term),
        };
        let depth = total.depth.max(term.depth);
        if op == BinaryOp::Sub || !self.facts.pairs.contains(&pair(left.value, right.value)) {
            self.cost.add(depth);
        }
        Term { depth, value: self.builder.binary(op, left.value, right.value), factor: left.factor }
    }
}
