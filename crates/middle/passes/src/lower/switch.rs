//! Turns each `switch` into branches: a binary search down to a few ranges of cases, then a chain of tests.

use ir::{BinaryOp, Block, Builder, Function, IntPredicate, Op, Value};
use rustc_hash::FxHashMap;

/// The most ranges that are tested one after the other.
const MAX_CHAIN: usize = 8;

/// Neighbouring cases with one target.
#[derive(Clone, Copy)]
struct Cases {
    first: Value,
    count: u64,
    target: Block,
}

/// Leaves the switches that have fewer than `min_cases`.
pub fn lower_switch(func: &mut Function, min_cases: usize) {
    let is_lowered = |switch: Value| func.op(switch) == Op::Switch && func.args(switch).len() > min_cases;
    let switches: Vec<Block> =
        func.layout.iter().copied().filter(|&block| is_lowered(func.terminator(block))).collect();
    if switches.is_empty() {
        return;
    }
    // The blocks that now branch to a target in place of a switch's block.
    let mut sources: FxHashMap<(Block, Block), Vec<Block>> = FxHashMap::default();
    for block in switches {
        let switch = func.terminator(block);
        let (tested, default, ranges) = (func.arg(switch, 0), func.targets(switch)[0], ranges(func, switch));
        func.blocks[block].insts.pop();
        let first_new = func.layout.len();
        search(&mut Builder::new(func, block, func.span_of(switch)), tested, &ranges, default);
        for &from in [block].iter().chain(&func.layout[first_new..]) {
            func.successors(from).iter().for_each(|&target| sources.entry((block, target)).or_default().push(from));
        }
    }
    for block in func.layout.clone() {
        for phi in func.phis(block).to_vec() {
            let (mut predecessors, mut values) = (Vec::new(), Vec::new());
            for (from, value) in func.incoming(phi) {
                predecessors.extend_from_slice(sources.get(&(from, block)).map_or(&[from][..], Vec::as_slice));
                values.resize(predecessors.len(), value);
            }
            func.set_args(phi, &values);
            func.set_targets(phi, &predecessors);
        }
    }
    func.sort_blocks();
}

/// In unsigned order, but for constants of over 64 bits, which come first.
fn ranges(func: &Function, switch: Value) -> Vec<Cases> {
    let (values, targets) = (func.args(switch), func.targets(switch));
    let cases = values.iter().zip(targets).skip(1).filter(|&(_, target)| *target != targets[0]);
    let mut ranges: Vec<Cases> = cases.map(|(&first, &target)| Cases { first, count: 1, target }).collect();
    ranges.sort_by_key(|range| func.as_bits(range.first));
    ranges.dedup_by(|next, range| {
        let follows =
            func.as_bits(range.first).is_some_and(|first| first.checked_add(range.count) == func.as_bits(next.first));
        let joins = follows && next.target == range.target;
        range.count += u64::from(joins);
        joins
    });
    ranges
}

fn search(builder: &mut Builder<'_>, tested: Value, ranges: &[Cases], default: Block) {
    if ranges.len() <= MAX_CHAIN || builder.as_bits(ranges[0].first).is_none() {
        return chain(builder, tested, ranges, default);
    }
    let (low, high) = ranges.split_at(ranges.len() / 2);
    let blocks = [(); 2].map(|()| builder.add_block(None));
    let is_low = builder.icmp(IntPredicate::Ult, tested, high[0].first);
    builder.branch(is_low, blocks[0], blocks[1]);
    for (block, half) in blocks.into_iter().zip([low, high]) {
        builder.block = block;
        search(builder, tested, half, default);
    }
}

fn chain(builder: &mut Builder<'_>, tested: Value, ranges: &[Cases], default: Block) {
    let mut targets: Vec<Block> = Vec::new();
    for range in ranges {
        targets.extend((!targets.contains(&range.target)).then_some(range.target));
    }
    if targets.is_empty() {
        builder.jump(default);
    }
    for (index, &target) in targets.iter().enumerate() {
        let tests: Vec<Value> =
            ranges.iter().filter(|range| range.target == target).map(|range| is_in(builder, tested, range)).collect();
        let matches = tests[1..].iter().fold(tests[0], |any, &test| builder.binary(BinaryOp::Or, any, test));
        let next = if index + 1 == targets.len() { default } else { builder.add_block(None) };
        builder.branch(matches, target, next);
        builder.block = next;
    }
}

fn is_in(builder: &mut Builder<'_>, tested: Value, range: &Cases) -> Value {
    if range.count == 1 {
        return builder.icmp(IntPredicate::Eq, tested, range.first);
    }
    let distance = builder.binary(BinaryOp::Sub, tested, range.first);
    builder.icmp_imm(IntPredicate::Ule, distance, range.count as i64 - 1)
}
