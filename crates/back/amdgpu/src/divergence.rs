//! Finds which values differ between a wave's lanes, and plans the wave's way through the blocks.
//!
//! Flow is not restructured. As in Moll and Hack, "Partial Control-Flow Linearization" (2018), blocks
//! stand in an order that keeps loops and dominator subtrees together. Lanes that leave by a divergent
//! branch wait at their target, and the wave always goes to the earliest block at which lanes may wait.
//! A uniform branch stays a real branch unless it would jump over such a block.
//!
//! Needs reducible flow, canonical loops in LCSSA form, and one block that returns.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ir::analysis::{Cfg, Dominators, Loops};
use ir::{AddressSpace, BinaryOp, Block, CastOp, Convention, Flags, Function, Intrinsic, Module, Op, SecondaryMap};
use ir::{Traits, Type, Value};
use smallvec::SmallVec;

use crate::mir::{BlockId, Entry, Flow};
use crate::select::{builtin_class, has_scalar_float_form};

/// Where a value lives, in rising order of cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Class {
    #[default]
    Scalar,
    /// The same in all lanes, but only the vector unit can compute it.
    Uniform,
    Divergent,
}

#[derive(Clone, Default)]
pub(crate) struct Node {
    pub flow: Flow,
    /// Sorted.
    pub preds: SmallVec<[BlockId; 2]>,
    /// Sorted.
    pub succs: SmallVec<[BlockId; 2]>,
    /// Its branch switches lanes off instead of jumping.
    pub is_masked: bool,
    /// How the block would get its mask, should lanes have to wait for it.
    waiting_entry: Entry,
    /// For a header: lanes leave the loop at different times.
    is_divergent_loop: bool,
    /// For a header: the blocks that its loop leaves to.
    exits: SmallVec<[BlockId; 2]>,
    has_bool_phi: bool,
}

pub(crate) struct Divergence {
    pub order: Vec<Block>,
    pub positions: SecondaryMap<Block, BlockId>,
    pub nodes: Vec<Node>,
    pub classes: SecondaryMap<Value, Class>,
    has_scalar_float: bool,
}

/// After this many sweeps, whatever is still unsettled counts as divergent.
const MOST_SWEEPS: u32 = 24;

impl Divergence {
    /// `kills` says whether an instruction ends lanes for good.
    pub(crate) fn new(
        func: &Function,
        module: &Module,
        has_scalar_float: bool,
        kills: &dyn Fn(Value) -> bool,
    ) -> Divergence {
        let mut plan = Divergence { has_scalar_float, ..Divergence::arrange(func, kills) };
        plan.classes.resize(func.value_count());
        for param in &func.params {
            let is_scalar = match func.convention {
                Convention::Kernel => true,
                Convention::Shader(_) => param.in_register,
                Convention::Function => false,
            };
            plan.classes[param.value] = if is_scalar { Class::Scalar } else { Class::Divergent };
        }
        let mut sweeps = 0;
        while plan.sweep(func, module, sweeps >= MOST_SWEEPS) {
            sweeps += 1;
        }
        plan
    }

    fn arrange(func: &Function, kills: &dyn Fn(Value) -> bool) -> Divergence {
        let cfg = Cfg::new(func);
        let dominators = Dominators::new(&cfg);
        let loops = Loops::new(&cfg, &dominators);
        // The dominator tree of the graph in which each loop is one node, with the preheader standing for it.
        let parent = |block: Block| {
            let mut parent = dominators.parent(block)?;
            while let Some(id) = loops.innermost(parent).filter(|&id| !loops.contains(id, block)) {
                parent = dominators.parent(loops[id].header)?;
            }
            Some(parent)
        };
        let mut children: SecondaryMap<Block, SmallVec<[Block; 4]>> = SecondaryMap::new();
        for &block in loops.nested_order().iter().rev() {
            parent(block).into_iter().for_each(|parent| children[parent].push(block));
        }
        let (mut order, mut positions, mut pending) = (Vec::new(), SecondaryMap::new(), vec![func.entry()]);
        while let Some(block) = pending.pop() {
            positions[block] = order.len();
            order.push(block);
            pending.extend(children[block].iter().copied());
        }

        let mut nodes = vec![Node::default(); order.len()];
        // The blocks so far with an edge that jumps far ahead, each with how far.
        let mut leaps: Vec<(BlockId, BlockId)> = Vec::new();
        for (at, &block) in order.iter().enumerate() {
            let mut succs: SmallVec<[BlockId; 2]> = cfg.successors(block).iter().map(|&next| positions[next]).collect();
            if succs.len() == 2 && succs[0] > succs[1] {
                succs.swap(0, 1);
            }
            for &next in cfg.successors(block) {
                nodes[positions[next]].preds.push(at);
                let around = std::iter::successors(loops.innermost(block), |&id| loops[id].parent);
                for id in around.take_while(|&id| !loops.contains(id, next)) {
                    nodes[positions[loops[id].header]].exits.push(positions[next]);
                }
            }
            while leaps.pop_if(|leap| leap.1 <= at).is_some() {}
            let node = &mut nodes[at];
            if let Some(parent) = parent(block).map(|parent| positions[parent]) {
                node.waiting_entry = match leaps.last() {
                    Some(&(from, _)) if from >= parent && node.preds[..] == [parent] => Entry::Edge,
                    Some(&(from, _)) if from >= parent => Entry::Gather,
                    _ => Entry::Restore(parent),
                };
            }
            let loses_lanes = func.insts(block).iter().any(|&inst| kills(inst));
            leaps.push((at, if loses_lanes { usize::MAX } else { succs.last().copied().unwrap_or(0) }));
            node.succs = succs;
            node.has_bool_phi = func.phis(block).iter().any(|&phi| func.ty(phi) == Type::BOOL);
            node.flow.depth = loops.depth(block);
            node.flow.header = loops.innermost(block).map(|id| positions[loops[id].header]);
            node.flow.latch = loops.headed_by(block).map_or(at, |id| at + loops.blocks(id).len() - 1);
        }
        for (at, &block) in order.iter().enumerate().rev() {
            let last_child = children[block].first().map(|&child| nodes[positions[child]].flow.end);
            nodes[at].flow.end = last_child.unwrap_or(at + 1);
        }
        Divergence { order, positions, nodes, classes: SecondaryMap::new(), has_scalar_float: false }
    }

    /// Goes through the blocks once. Returns whether it learnt something that earlier blocks must know.
    fn sweep(&mut self, func: &Function, module: &Module, gives_up: bool) -> bool {
        let mut is_stale = false;
        let mut waiting = Waiting { is_listed: vec![false; self.nodes.len()], heap: BinaryHeap::new() };
        for at in 0..self.nodes.len() {
            waiting.arrive(at);
            let header = self.nodes[at].flow.header;
            let is_divergent_loop = header.is_some_and(|header| self.nodes[header].is_divergent_loop);
            if header == Some(at) && is_divergent_loop {
                for index in 0..self.nodes[at].exits.len() {
                    is_stale |= self.wait_at(self.nodes[at].exits[index], at, &mut waiting);
                }
            }
            let end = header.filter(|_| !is_divergent_loop).map_or(usize::MAX, |header| self.nodes[header].flow.latch);
            self.nodes[at].flow.skip = waiting.first().filter(|&first| first <= end);

            let block = self.order[at];
            let joins_lanes = gives_up || self.nodes[at].flow.entry != Entry::Direct;
            for &inst in func.insts(block) {
                let is_join = joins_lanes && func.is_phi(inst);
                self.classes[inst] = if is_join { Class::Divergent } else { self.classify(func, module, inst) };
            }

            let succs = self.nodes[at].succs.clone();
            let overtakes = |next: BlockId| waiting.first().is_some_and(|first| first < next);
            let is_masked = succs.len() == 2
                && (gives_up
                    || self.classes[func.terminator(block)] == Class::Divergent
                    || is_divergent_loop && header.is_some_and(|header| succs[1] > self.nodes[header].flow.latch)
                    || succs.iter().any(|&next| overtakes(next) || self.nodes[next].collects_masks()));
            self.nodes[at].is_masked |= is_masked;
            if self.nodes[at].is_masked || succs.len() == 1 && overtakes(succs[0]) {
                for &next in succs.iter().filter(|&&next| next > at) {
                    is_stale |= self.wait_at(next, at, &mut waiting) | self.leave_loops(at, next);
                }
            }
            let forward = succs.iter().copied().find(|&next| next > at);
            self.nodes[at].flow.next = forward.into_iter().chain(waiting.first()).min();
            if let Some(&header) = succs.first().filter(|&&next| next <= at) {
                let is_behind = |&phi: &Value| self.classes[func.incoming_from(phi, block)] > self.classes[phi];
                is_stale |= func.phis(self.order[header]).iter().any(is_behind);
            }
        }
        is_stale
    }

    /// Returns whether an earlier branch must now be masked.
    fn wait_at(&mut self, block: BlockId, now: BlockId, waiting: &mut Waiting) -> bool {
        if !std::mem::replace(&mut waiting.is_listed[block], true) {
            waiting.heap.push(Reverse(block));
        }
        let node = &mut self.nodes[block];
        if std::mem::replace(&mut node.flow.entry, node.waiting_entry) != Entry::Direct {
            return false;
        }
        let jumps = |&pred: &BlockId| pred < now && self.nodes[pred].succs.len() == 2 && !self.nodes[pred].is_masked;
        self.nodes[block].collects_masks() && self.nodes[block].preds.iter().any(jumps)
    }

    /// Notes that lanes leave loops by this edge while others stay. Returns whether that is news.
    fn leave_loops(&mut self, from: BlockId, to: BlockId) -> bool {
        let (mut is_news, mut header) = (false, self.nodes[from].flow.header);
        while let Some(left) = header.filter(|&header| self.nodes[header].flow.latch < to) {
            is_news |= !std::mem::replace(&mut self.nodes[left].is_divergent_loop, true);
            header = self.nodes[left - 1].flow.header;
        }
        is_news
    }

    fn classify(&self, func: &Function, module: &Module, inst: Value) -> Class {
        let inherited = func.args(inst).iter().map(|&arg| self.classes[arg]).max().unwrap_or_default();
        let own = match func.op(inst) {
            Op::Load(access) => match func.ty(func.arg(inst, 0)).address_space() {
                Some(AddressSpace::Private | AddressSpace::Generic) => Class::Divergent,
                _ if is_scalar_load(func, inst) && access.align.bytes() >= 4 => Class::Scalar,
                _ => Class::Uniform,
            },
            Op::AtomicRmw(..) | Op::CmpXchg(_) => Class::Divergent,
            Op::InlineAsm(asm) if module.asms[asm].constraints.contains('v') => Class::Divergent,
            Op::InlineAsm(_) | Op::Intrinsic(Intrinsic::ReadFirst | Intrinsic::Ballot) => return Class::Scalar,
            Op::Call(callee) => match builtin_class(&module.functions[callee]) {
                Some(Class::Scalar) => return Class::Scalar,
                None => Class::Scalar,
                Some(class) => class,
            },
            Op::Intrinsic(Intrinsic::GroupRead) if self.classes[func.arg(inst, 2)] < Class::Divergent => {
                return Class::Scalar;
            }
            Op::Intrinsic(intrinsic) if intrinsic.traits().contains(Traits::DIVERGENT) => Class::Divergent,
            Op::Intrinsic(Intrinsic::FAbs) | Op::Cast(CastOp::Bitcast) => Class::Scalar,
            _ if self.has_scalar_float && has_scalar_float_form(func, inst) => Class::Scalar,
            Op::Binary(_) | Op::Intrinsic(_) if func.ty(inst).is_vector() => Class::Uniform,
            Op::Binary(op) if op >= BinaryOp::FAdd => Class::Uniform,
            Op::FCmp(_) => Class::Uniform,
            Op::Cast(_) | Op::Intrinsic(_) if func.ty(inst).is_float() => Class::Uniform,
            Op::Cast(CastOp::FpToSi | CastOp::FpToUi) => Class::Uniform,
            _ => Class::Scalar,
        };
        own.max(inherited).max(self.classes[inst])
    }
}

/// Whether the scalar cache, which does not see stores, may serve a load whose address is uniform.
pub(crate) fn is_scalar_load(func: &Function, load: Value) -> bool {
    let is_plain = matches!(func.op(load), Op::Load(access) if access.is_plain());
    match func.ty(func.arg(load, 0)).address_space() {
        Some(AddressSpace::Constant | AddressSpace::Constant32) => is_plain,
        Some(AddressSpace::Global) => is_plain && func.flags(load).contains(Flags::INVARIANT),
        _ => false,
    }
}

impl Node {
    /// Whether each edge to it must note which lanes took it.
    fn collects_masks(&self) -> bool {
        self.flow.entry == Entry::Gather || self.flow.entry != Entry::Direct && self.has_bool_phi
    }
}

/// The blocks ahead at which lanes may wait.
struct Waiting {
    is_listed: Vec<bool>,
    heap: BinaryHeap<Reverse<BlockId>>,
}

impl Waiting {
    fn first(&self) -> Option<BlockId> {
        self.heap.peek().map(|first| first.0)
    }

    fn arrive(&mut self, block: BlockId) {
        if self.first() == Some(block) {
            self.heap.pop();
        }
    }
}
