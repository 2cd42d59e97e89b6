//! Proves that a loop ends, from a counter that every iteration tests.

use ir::analysis::Cfg;
use ir::{BinaryOp, Block, CastOp, Flags, Function, IntPredicate, Op, Value};
use rustc_hash::FxHashSet;

use super::trip_count::trip_count;

/// A loop whose counters are all constants is run for up to this many iterations.
const MAX_SIMULATED_TRIPS: u32 = 256;

/// `blocks` are those of a canonical innermost loop, with its header first.
pub(super) fn must_end(func: &Function, cfg: &Cfg, blocks: &[Block], preheader: Block) -> bool {
    let header = blocks[0];
    let Some(&latch) = cfg.predecessors(header).iter().find(|&&from| from != preheader) else { return false };
    // A cycle with several entries is no loop of its own, and could go round for ever between two tests.
    let goes_back = |block: Block, next: Block| next != header && cfg.rank(next) <= cfg.rank(block);
    let inside: FxHashSet<Block> = blocks.iter().copied().collect();
    if blocks
        .iter()
        .any(|&block| cfg.successors(block).iter().any(|&next| inside.contains(&next) && goes_back(block, next)))
    {
        return false;
    }
    let varying = blocks.iter().flat_map(|&block| func.insts(block)).copied().collect();
    let counted = CountedLoop { func, header, latch, inside, varying };
    counted.leaves_at(header)
        || counted.leaves_at(latch)
        || trip_count(func, header, preheader, latch, MAX_SIMULATED_TRIPS).is_some()
}

struct CountedLoop<'f> {
    func: &'f Function,
    header: Block,
    latch: Block,
    inside: FxHashSet<Block>,
    /// The values that the loop computes.
    varying: FxHashSet<Value>,
}

/// A value that changes by the same amount in each iteration.
struct Counter {
    step: i64,
    /// The promises of the addition that steps it.
    flags: Flags,
    /// It was extended on its way to the test, so it cannot take every value of that type.
    is_extended: bool,
}

impl CountedLoop<'_> {
    /// Whether the test at the end of a block, which every iteration runs, must fail in the end.
    fn leaves_at(&self, block: Block) -> bool {
        let branch = self.func.terminator(block);
        let (Op::Branch, &[if_true, if_false]) = (self.func.op(branch), self.func.targets(branch)) else {
            return false;
        };
        let test = self.func.arg(branch, 0);
        let Op::ICmp(predicate) = self.func.op(test) else { return false };
        let stays_while = match (self.inside.contains(&if_true), self.inside.contains(&if_false)) {
            (true, false) => predicate,
            (false, true) => predicate.inverse(),
            _ => return false,
        };
        let [left, right] = self.func.operands(test);
        self.passes_bound(left, stays_while, right) || self.passes_bound(right, stays_while.swapped(), left)
    }

    fn passes_bound(&self, value: Value, stays_while: IntPredicate, bound: Value) -> bool {
        use IntPredicate::*;
        let Some(counter) = self.counter(value).filter(|_| !self.varying.contains(&bound)) else { return false };
        // A counter that promises not to wrap cannot go on for ever, whatever it is compared with.
        if counter.flags.intersects(Flags::NO_SIGNED_WRAP | Flags::NO_UNSIGNED_WRAP) {
            return true;
        }
        // An odd step comes to every value, and for these tests some value fails.
        let has_failing_value = matches!(stays_while, Eq | Ne | Ult | Slt | Ugt | Sgt);
        counter.step % 2 != 0 && has_failing_value && !counter.is_extended
    }

    /// The counter that a value is: a phi of the header, or what the latch gives to one.
    fn counter(&self, mut value: Value) -> Option<Counter> {
        let func = self.func;
        let is_extended = matches!(func.op(value), Op::Cast(CastOp::ZExt | CastOp::SExt));
        if is_extended {
            value = func.arg(value, 0);
        }
        let is_counted = |&&phi: &&Value| phi == value || func.incoming_from(phi, self.latch) == value;
        let &phi = func.phis(self.header).iter().find(is_counted)?;
        let next = func.incoming_from(phi, self.latch);
        let (Op::Binary(BinaryOp::Add | BinaryOp::Sub), &[stepped, step]) = (func.op(next), func.args(next)) else {
            return None;
        };
        let step = func.as_int(step).filter(|&step| step != 0 && stepped == phi)?;
        Some(Counter { step, flags: func.flags(next), is_extended })
    }
}
