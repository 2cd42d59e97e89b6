//! Value numbering over the dominator tree: an instruction that repeats one above it goes. So does a load of
//! what was loaded or stored before, and a condition that a branch above has decided.

use ir::analysis::{Cfg, Dominators};
use ir::{Block, Effects, EntitySet, Function, Module, Op, Operands, SecondaryMap, Traits, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::util::{Location, is_pure};

/// How many blocks and writes are searched between two accesses.
const SEARCH_BUDGET: usize = 200;

type Key = (Op, Type, Operands);

/// An instruction with its block, and how many of that block's writes come before its result.
#[derive(Clone, Copy)]
struct Site {
    value: Value,
    block: Block,
    writes_before: usize,
}

struct Numbering<'a> {
    module: &'a Module,
    cfg: Cfg,
    dominators: Dominators,
    /// Only the latest of each: in preorder, an earlier one that it hides is out of scope for good.
    available: FxHashMap<Key, Site>,
    /// Conditions, with the block from which on each is known.
    decided: FxHashMap<Value, SmallVec<[(Block, bool); 2]>>,
    writes: SecondaryMap<Block, SmallVec<[Value; 4]>>,
}

pub(crate) fn gvn(func: &mut Function, module: &Module) {
    func.remove_unreachable_blocks();
    let cfg = Cfg::new(func);
    let dominators = Dominators::new(&cfg);
    let (available, decided, writes) = Default::default();
    let mut numbering = Numbering { module, cfg, dominators, available, decided, writes };
    numbering.available.reserve(func.all_insts().count());
    for &block in &func.layout {
        let is_write = |&inst: &Value| func.effects(inst, module) == Effects::Writes && !func.op(inst).is_terminator();
        numbering.writes[block] = func.insts(block).iter().copied().filter(is_write).collect();
    }
    let mut redundant_stores = EntitySet::new();
    for position in 0..numbering.dominators.preorder().len() {
        numbering.visit(func, numbering.dominators.preorder()[position], &mut redundant_stores);
    }
    if !redundant_stores.is_empty() {
        func.retain_insts(|_, inst| !redundant_stores.contains(inst));
    }
    func.commit();
}

impl Numbering<'_> {
    fn visit(&mut self, func: &mut Function, block: Block, redundant_stores: &mut EntitySet<Value>) {
        self.learn_condition(func, block);
        self.merge_phis(func, block);
        let mut writes_before = 0;
        for index in func.phis(block).len()..func.insts(block).len() {
            let inst = func.insts(block)[index];
            func.resolve_args(inst);
            self.apply_conditions(func, inst, block);
            let here = Site { value: inst, block, writes_before };
            writes_before += usize::from(self.writes[block].get(writes_before) == Some(&inst));
            let load_key = |pointer: Value| (Op::Undef, func.accessed_type(inst), Operands::from_elem(pointer, 1));
            let (key, value) = match func.op(inst) {
                Op::Load(access) if access.is_plain() => (load_key(func.arg(inst, 0)), inst),
                Op::Store(access) if access.is_plain() => (load_key(func.arg(inst, 1)), func.arg(inst, 0)),
                _ if is_pure(func, inst) => (key_of(func, inst), inst),
                _ => continue,
            };
            let earlier = self.available.get(&key).copied().filter(|site| self.dominators.dominates(site.block, block));
            let is_access = key.0 == Op::Undef;
            match earlier.filter(|&site| {
                (value == inst || site.value == value) && (!is_access || self.is_unchanged(func, site, here))
            }) {
                Some(_) if value != inst => _ = redundant_stores.insert(inst),
                Some(site) => {
                    if !is_access {
                        func.set_flags(site.value, func.flags(site.value) & func.flags(inst));
                    }
                    func.replace(inst, site.value);
                }
                None => _ = self.available.insert(key, Site { value, block, writes_before }),
            }
        }
    }

    fn learn_condition(&mut self, func: &Function, block: Block) {
        let &[from] = self.cfg.predecessors(block) else { return };
        let branch = func.terminator(from);
        if func.op(branch) != Op::Branch || self.cfg.successors(from).len() != 2 {
            return;
        }
        let truth = func.targets(branch)[0] == block;
        let implies_both = Op::Binary(if truth { ir::BinaryOp::And } else { ir::BinaryOp::Or });
        let mut pending: SmallVec<[Value; 4]> = smallvec::smallvec![func.arg(branch, 0)];
        for _ in 0..8 {
            let Some(condition) = pending.pop().filter(|&condition| !func.op(condition).is_constant()) else { return };
            let known = self.decided.entry(condition).or_default();
            known.retain(|&mut (scope, _)| self.dominators.dominates(scope, block));
            known.push((block, truth));
            if func.op(condition) == implies_both {
                pending.extend_from_slice(func.args(condition));
            }
        }
    }

    fn apply_conditions(&self, func: &mut Function, inst: Value, block: Block) {
        for slot in 0..func.args(inst).len() {
            let Some(known) = Some(func.arg(inst, slot))
                .filter(|&arg| func.ty(arg) == Type::BOOL)
                .and_then(|arg| self.decided.get(&arg))
            else {
                continue;
            };
            if let Some(&(_, truth)) = known.iter().find(|&&(scope, _)| self.dominators.dominates(scope, block)) {
                func.args_mut(inst)[slot] = func.bool(truth);
            }
        }
    }

    fn merge_phis(&self, func: &mut Function, block: Block) {
        let mut seen: FxHashMap<Key, Value> = FxHashMap::default();
        for index in (0..func.phis(block).len()).filter(|_| self.cfg.predecessors(block).len() <= 8) {
            let phi = func.insts(block)[index];
            func.resolve_args(phi);
            let args = self.cfg.predecessors(block).iter().map(|&from| func.incoming_from(phi, from)).collect();
            let first = *seen.entry((Op::Phi, func.ty(phi), args)).or_insert(phi);
            if first != phi {
                func.replace(phi, first);
            }
        }
    }

    /// Whether no write on any path from `earlier` to the access `later` can change what that one touches.
    fn is_unchanged(&self, func: &Function, earlier: Site, later: Site) -> bool {
        let Some(location) = Location::of(func, self.module, later.value) else { return false };
        if location.is_read_only(func, self.module) {
            return true;
        }
        let mut budget = SEARCH_BUDGET;
        let mut is_clear = |writes: &[Value]| {
            budget = budget.saturating_sub(writes.len() + 1);
            budget > 0 && !writes.iter().any(|&write| location.is_changed_by(write, func, self.module))
        };
        if earlier.block == later.block {
            return is_clear(&self.writes[later.block][earlier.writes_before..later.writes_before]);
        }
        if !is_clear(&self.writes[earlier.block][earlier.writes_before..])
            || !is_clear(&self.writes[later.block][..later.writes_before])
        {
            return false;
        }
        let mut between: SmallVec<[Block; 16]> = smallvec::smallvec![earlier.block];
        let mut pending: SmallVec<[Block; 16]> = SmallVec::from_slice(self.cfg.predecessors(later.block));
        while let Some(block) = pending.pop() {
            if !between.contains(&block) {
                if !is_clear(&self.writes[block]) {
                    return false;
                }
                between.push(block);
                pending.extend_from_slice(self.cfg.predecessors(block));
            }
        }
        true
    }
}

fn key_of(func: &Function, inst: Value) -> Key {
    let (mut op, mut args) = (func.op(inst), func.copy_args(inst));
    if args.len() >= 2 && args[0] > args[1] {
        let swapped = match op {
            Op::Binary(binary) if binary.commutes() => Some(op),
            Op::Intrinsic(intrinsic) if intrinsic.traits().contains(Traits::COMMUTES) => Some(op),
            Op::ICmp(predicate) => Some(Op::ICmp(predicate.swapped())),
            Op::FCmp(predicate) => Some(Op::FCmp(predicate.swapped())),
            _ => None,
        };
        if let Some(swapped) = swapped {
            op = swapped;
            args.swap(0, 1);
        }
    }
    // An approximation is another operation: sharing a result with the exact one would drop a flag that selects it.
    if func.flags(inst).contains(ir::Flags::APPROXIMATE) {
        args.push(args.first().copied().unwrap_or(inst));
    }
    (op, func.ty(inst), args)
}
