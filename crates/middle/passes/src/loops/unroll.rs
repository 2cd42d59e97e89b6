//! Unrolls innermost loops: fully where the count is known and the result is small, or lets a private array
//! move to registers; else by a factor of the count, or as `#pragma unroll` asks.

use ir::analysis::{Cfg, Loop, Loops};
use ir::{AddressSpace, Block, Builder, Function, Module, Op, SecondaryMap, Span, Type, Unroll, Value};
use rustc_hash::FxHashMap;

use super::canonicalize;
use super::lcssa::escaping_values;
use super::trip_count::trip_count;
use crate::improve::{Freedom, simplify, simplify_cfg, sroa};
use crate::util::{Copies, ValueMap, clone_inst, cost};

/// The most that an unrolled body may cost: ordinarily, when it indexes a private array, and on request.
const FULL_BUDGET: u32 = 300;
const PRIVATE_ARRAY_BUDGET: u32 = 2700;
const REQUESTED_BUDGET: u32 = 16_000;
const PARTIAL_BUDGET: u32 = 100;
const MAX_TRIPS: u32 = 1024;
/// How deep a nest can be unrolled, and how many values unrolling may add to a function.
const MAX_ROUNDS: usize = 6;
const MAX_GROWTH: usize = 200_000;

/// Without `by_choice`, only loops that ask for it are unrolled, and those that run once.
pub(crate) fn unroll(func: &mut Function, module: &Module, by_choice: bool) {
    let limit = func.value_count() + MAX_GROWTH;
    for _ in 0..MAX_ROUNDS {
        if func.is_single_block() {
            return;
        }
        let (cfg, loops) = canonicalize(func);
        let innermost = loops.inner_first().filter(|&id| loops[id].is_innermost);
        let plans: Vec<Plan> = innermost.filter_map(|id| plan(func, &cfg, &loops, id, by_choice)).collect();
        if plans.is_empty() {
            return;
        }
        let mut escaping: SecondaryMap<Loop, Vec<(Value, Block)>> = SecondaryMap::new();
        escaping_values(func, &loops).into_iter().for_each(|(value, home, id)| escaping[id].push((value, home)));
        let mut copies = Copies::default();
        for plan in plans {
            if func.value_count() < limit {
                replicate(func, &loops, &plan, &escaping[plan.id], &mut copies);
            }
        }
        copies.repair(func);
        simplify_cfg(func);
        simplify(func, module, Freedom::Any);
        simplify_cfg(func);
        sroa(func, module);
    }
}

struct Plan {
    id: Loop,
    /// How many copies of the body there will be.
    factor: u32,
    /// The latch's test is known to go on in all copies but the last.
    skips_tests: bool,
    /// And it is known to leave in the last.
    is_full: bool,
}

fn plan(func: &Function, cfg: &Cfg, loops: &Loops, id: Loop, by_choice: bool) -> Option<Plan> {
    let (header, latch) = (loops[id].header, loops[id].latches[0]);
    let insts = || loops.blocks(id).iter().flat_map(|&block| func.insts(block)).copied();
    let size = insts().map(|inst| cost(func, inst).max(u32::from(!func.is_phi(inst)))).sum::<u32>();
    let indexes_private =
        |inst: Value| matches!(func.op(inst), Op::Gep(_)) && func.ty(inst) == Type::Ptr(AddressSpace::Private);
    let hint = func.blocks[header].unroll;
    let budget = match hint {
        Some(Unroll::Full | Unroll::Times(2..)) => REQUESTED_BUDGET,
        Some(_) => 0,
        None if !by_choice => 0,
        None if insts().any(indexes_private) => PRIVATE_ARRAY_BUDGET,
        None => FULL_BUDGET,
    };
    let trips = trip_count(func, header, loops.preheader(id, cfg)?, latch, if budget == 0 { 1 } else { MAX_TRIPS });
    // The counter, its test and the branch fold away.
    let fits = |factor: u32, budget: u32| factor.saturating_mul(size.saturating_sub(3).max(1)) <= budget;
    let (factor, skips_tests) = match (hint, trips) {
        _ if insts().any(|inst| matches!(func.op(inst), Op::Alloca(..))) => return None,
        (Some(Unroll::Times(factor @ 2..)), _) if trips.is_none_or(|trips| factor < trips) => (
            Some(factor).filter(|&factor| fits(factor, budget))?,
            trips.is_some_and(|trips| trips.is_multiple_of(factor)),
        ),
        (_, Some(trips)) if trips == 1 || fits(trips, budget) => (trips, true),
        (None, Some(trips)) if loops.blocks(id).len() == 1 => {
            ((2..=8).rev().find(|&factor| trips.is_multiple_of(factor) && fits(factor, PARTIAL_BUDGET))?, true)
        }
        _ => return None,
    };
    Some(Plan { id, factor, skips_tests, is_full: Some(factor) == trips })
}

/// The original blocks stay as the first iteration, and each copy follows the one before.
fn replicate(func: &mut Function, loops: &Loops, plan: &Plan, escaping: &[(Value, Block)], copies: &mut Copies) {
    let (blocks, header, latch) = (loops.blocks(plan.id), loops[plan.id].header, loops[plan.id].latches[0]);
    let phis = func.phis(header).to_vec();
    let (mut map, mut links) = (ValueMap::default(), vec![(header, latch)]);
    for _ in 1..plan.factor {
        let carried: Vec<Value> = phis.iter().map(|&phi| map.get(func.incoming_from(phi, latch))).collect();
        let block_copies = copy_body(func, blocks, &mut map);
        for (&phi, value) in phis.iter().zip(carried) {
            func.set_args(map.get(phi), &[value]);
            func.set_targets(map.get(phi), &[links[links.len() - 1].1]);
        }
        for &(value, home) in escaping {
            copies.add(func, (value, home), (map.get(value), block_copies[&home]));
        }
        links.push((block_copies[&header], block_copies[&latch]));
    }
    for (index, &(own_header, own_latch)) in links.iter().enumerate() {
        let next = links.get(index + 1).map_or(header, |link| link.0);
        func.retarget(own_latch, own_header, next);
        if if next == header { plan.is_full } else { plan.skips_tests } {
            let branch = func.terminator(own_latch);
            func.args_mut(branch)[0] = func.bool((func.targets(branch)[0] == next) == (next != header));
        }
    }
    for phi in phis {
        let carried = map.get(func.incoming_from(phi, latch));
        func.retain_incoming(phi, |from| from != latch);
        func.add_incoming(phi, links[links.len() - 1].1, carried);
    }
    func.blocks[header].unroll = (!plan.is_full).then_some(Unroll::Never);
}

/// The operands of the header's phis are left for the caller to set.
fn copy_body(func: &mut Function, blocks: &[Block], map: &mut ValueMap) -> FxHashMap<Block, Block> {
    let block_copies: FxHashMap<Block, Block> =
        blocks.iter().map(|&block| (block, func.add_block(func.blocks[block].name.clone()))).collect();
    for &block in blocks {
        for index in 0..func.insts(block).len() {
            let inst = func.insts(block)[index];
            let copy = clone_inst(&mut Builder::new(func, block_copies[&block], Span::NONE), inst, map);
            func.targets_mut(copy)
                .iter_mut()
                .for_each(|target| *target = block_copies.get(target).copied().unwrap_or(*target));
        }
    }
    // In a cycle with several entries, a use can come before its definition.
    for &block in blocks {
        for inst in func.insts(block).to_vec() {
            let args: ir::Operands = func.args(inst).iter().map(|&arg| map.get(arg)).collect();
            func.set_args(map.get(inst), &args);
        }
        for exit in
            func.successors(block).iter().copied().filter(|next| !block_copies.contains_key(next)).collect::<Vec<_>>()
        {
            for phi in func.phis(exit).to_vec() {
                if func.targets(phi).last() != Some(&block_copies[&block]) {
                    func.add_incoming(phi, block_copies[&block], map.get(func.incoming_from(phi, block)));
                }
            }
        }
    }
    block_copies
}
