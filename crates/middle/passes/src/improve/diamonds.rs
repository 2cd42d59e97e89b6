//! Reuses what an earlier `if` on the same condition has computed, as when `sin` and `cos` reduce one angle.
//!
//! Two phis are equal if one condition chooses between equal operands, as in Alpern, Wegman and Zadeck,
//! "Detecting Equality of Variables in Programs" (1988). Needs the code outside the arms value-numbered.

use ir::analysis::{Cfg, Dominators};
use ir::{AddressSpace, Block, Flags, Function, Module, Op, Operands, SecondaryMap, Type, Value};
use rustc_hash::FxHashMap;

use crate::util::is_pure;

/// A branch whose arms are a block at most, and meet again.
struct Diamond {
    condition: Value,
    /// The blocks from which the join is reached if the condition holds, and if it does not.
    arms: [Block; 2],
    head: Block,
    join: Block,
}

pub(crate) fn reuse_diamonds(func: &mut Function, module: &Module) {
    // Two diamonds in a row take five blocks.
    if func.layout.len() >= 5 && reuse(func) {
        super::dce(func, module);
        super::gvn(func, module);
    }
}

fn diamond(func: &Function, cfg: &Cfg, head: Block) -> Option<Diamond> {
    let terminator = func.terminator(head);
    let (Op::Branch, &[yes, no]) = (func.op(terminator), func.targets(terminator)) else { return None };
    let after = |side: Block| match (cfg.predecessors(side), cfg.successors(side)) {
        ([_], &[next]) => next,
        _ => side,
    };
    let join = after(yes);
    let arms = [yes, no].map(|side| if side == join { head } else { side });
    (yes != no && after(no) == join && cfg.predecessors(join).len() == 2 && !func.phis(join).is_empty())
        .then_some(Diamond { condition: func.arg(terminator, 0), arms, head, join })
}

fn is_constant_load(func: &Function, inst: Value) -> bool {
    matches!(func.op(inst), Op::Load(access) if access.is_plain())
        && func.ty(func.arg(inst, 0)) == Type::Ptr(AddressSpace::Constant)
}

fn reuse(func: &mut Function) -> bool {
    let cfg = Cfg::new(func);
    let mut diamonds: Vec<Diamond> = cfg.order().iter().filter_map(|&head| diamond(func, &cfg, head)).collect();
    let mut counts = SecondaryMap::<Value, u32>::new();
    diamonds.iter().for_each(|diamond| counts[diamond.condition] += 1);
    diamonds.retain(|diamond| counts[diamond.condition] > 1);
    if diamonds.is_empty() {
        return false;
    }
    let (dominators, mut has_changed) = (Dominators::new(&cfg), false);
    // Each expression leads to the first value that had it, and each such value stands for those that follow.
    let mut known = FxHashMap::<(Op, Type, Flags, Operands), (Value, Block)>::default();
    let mut firsts = SecondaryMap::<Value, Option<Value>>::new();
    for Diamond { condition, arms, head, join } in diamonds {
        for &inst in arms.iter().filter(|&&arm| arm != head).flat_map(|&arm| func.insts(arm)) {
            if is_pure(func, inst) || is_constant_load(func, inst) {
                let args = func.args(inst).iter().map(|&arg| firsts[arg].unwrap_or(arg)).collect();
                let key = (func.op(inst), func.ty(inst), func.flags(inst), args);
                firsts[inst] = Some(known.entry(key).or_insert((inst, head)).0);
            }
        }
        for phi in func.phis(join).to_vec() {
            let [yes, no] = arms.map(|arm| func.incoming_from(phi, arm)).map(|arg| firsts[arg].unwrap_or(arg));
            let key = (Op::Phi, func.ty(phi), func.flags(phi), Operands::from_slice(&[condition, yes, no]));
            match known.get(&key) {
                Some(&(earlier, home)) if dominators.dominates(home, head) => {
                    func.replace(phi, earlier);
                    (firsts[phi], has_changed) = (Some(earlier), true);
                }
                _ => _ = known.insert(key, (phi, join)),
            }
        }
    }
    func.commit();
    has_changed
}
