//! Value numbering over the dominator tree: an instruction that repeats one above it goes. So does a load of
//! what was loaded or stored before, and a condition that a branch above has decided.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use ir::analysis::{Cfg, Dominators};
use ir::{Block, Effects, EntitySet, Flags, Function, Module, Op, Operands, SecondaryMap, Type, Value};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::util::{Location, is_pure};

/// How many blocks and writes are searched between two accesses.
const SEARCH_BUDGET: usize = 200;

/// What two instructions must have in common for one to stand for the other.
#[derive(PartialEq, Hash)]
struct Key<'f> {
    op: Op,
    ty: Type,
    /// Sharing a result between an approximation and the exact operation would drop a flag that selects it.
    is_approximate: bool,
    /// The first two operands, in a canonical order where they commute.
    leading: [Option<Value>; 2],
    rest: &'f [Value],
}

/// An instruction with its block, and how many of that block's writes come before its result.
#[derive(Clone, Copy)]
struct Site {
    inst: Value,
    block: Block,
    writes_before: u32,
}

struct Numbering<'a> {
    module: &'a Module,
    cfg: Cfg,
    dominators: Dominators,
    sites: Vec<Site>,
    /// The latest site with each key: in preorder, an earlier one that it hides is out of scope for good.
    /// Keys are read from the function, so that the table of a large one still fits in a cache.
    available: HashTable<u32>,
    /// Conditions, with the block from which on each is known.
    decided: FxHashMap<Value, SmallVec<[(Block, bool); 2]>>,
    writes: SecondaryMap<Block, SmallVec<[Value; 4]>>,
}

pub(crate) fn gvn(func: &mut Function, module: &Module) {
    let cfg = func.pruned_cfg();
    let dominators = Dominators::new(&cfg);
    let count = func.layout.iter().map(|&block| func.insts(block).len()).sum();
    let (sites, available) = (Vec::with_capacity(count), HashTable::with_capacity(count));
    let (decided, writes) = Default::default();
    let mut numbering = Numbering { module, cfg, dominators, sites, available, decided, writes };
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
            let is_write = self.writes[block].get(writes_before as usize) == Some(&inst);
            let here = Site { inst, block, writes_before };
            writes_before += u32::from(is_write);
            let is_access = matches!(func.op(inst), Op::Load(access) | Op::Store(access) if access.is_plain());
            if !is_access && !is_pure(func, inst) {
                continue;
            }
            let Some(latest) = self.enter(func, Site { writes_before, ..here }) else { continue };
            let earlier = self.sites[latest];
            let value = result_of(func, earlier.inst);
            if !self.dominators.dominates(earlier.block, block)
                || (is_write && value != result_of(func, inst))
                || (is_access && !self.is_unchanged(func, earlier, here))
            {
                self.sites[latest] = Site { writes_before, ..here };
            } else if is_write {
                redundant_stores.insert(inst);
            } else {
                if !is_access {
                    func.set_flags(value, func.flags(value) & func.flags(inst));
                }
                func.replace(inst, value);
            }
        }
    }

    /// Adds a site, unless one has its key already: then it gives that one's index.
    fn enter(&mut self, func: &Function, site: Site) -> Option<usize> {
        let (key, key_at) = (Key::of(func, site.inst), |&index: &u32| Key::of(func, self.sites[index as usize].inst));
        let rehash = |index: &u32| FxBuildHasher.hash_one(key_at(index));
        match self.available.entry(FxBuildHasher.hash_one(&key), |index| key_at(index) == key, rehash) {
            Entry::Occupied(known) => return Some(*known.get() as usize),
            Entry::Vacant(free) => free.insert(self.sites.len() as u32),
        };
        self.sites.push(site);
        None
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
        let mut seen: FxHashMap<(Type, Operands), Value> = FxHashMap::default();
        for index in (0..func.phis(block).len()).filter(|_| self.cfg.predecessors(block).len() <= 8) {
            let phi = func.insts(block)[index];
            func.resolve_args(phi);
            let args = self.cfg.predecessors(block).iter().map(|&from| func.incoming_from(phi, from)).collect();
            let first = *seen.entry((func.ty(phi), args)).or_insert(phi);
            if first != phi {
                func.replace(phi, first);
            }
        }
    }

    /// Whether no write on any path from `earlier` to the access `later` can change what that one touches.
    fn is_unchanged(&self, func: &Function, earlier: Site, later: Site) -> bool {
        let Some(location) = Location::of(func, self.module, later.inst) else { return false };
        if location.is_read_only(func, self.module) {
            return true;
        }
        let mut budget = SEARCH_BUDGET;
        let mut is_clear = |writes: &[Value]| {
            budget = budget.saturating_sub(writes.len() + 1);
            budget > 0 && !writes.iter().any(|&write| location.is_changed_by(write, func, self.module))
        };
        let (start, end) = (earlier.writes_before as usize, later.writes_before as usize);
        if earlier.block == later.block {
            return is_clear(&self.writes[later.block][start..end]);
        }
        if !is_clear(&self.writes[earlier.block][start..]) || !is_clear(&self.writes[later.block][..end]) {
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

/// After a store, what a load would give.
fn result_of(func: &Function, inst: Value) -> Value {
    if let Op::Store(_) = func.op(inst) { func.arg(inst, 0) } else { inst }
}

impl Key<'_> {
    fn of(func: &Function, inst: Value) -> Key<'_> {
        if let Some(pointer) = func.accessed_pointer(inst) {
            let (ty, leading) = (func.accessed_type(inst), [Some(pointer), None]);
            return Key { op: Op::Undef, ty, is_approximate: false, leading, rest: &[] };
        }
        let (op, args) = (func.op(inst), func.args(inst));
        let (first, second) = (args.first().copied(), args.get(1).copied());
        let (op, leading) = match op.swapped().filter(|_| second.is_some() && first > second) {
            Some(swapped) => (swapped, [second, first]),
            None => (op, [first, second]),
        };
        let is_approximate = func.flags(inst).contains(Flags::APPROXIMATE);
        Key { op, ty: func.ty(inst), is_approximate, leading, rest: args.get(2..).unwrap_or_default() }
    }
}
