//! Replaces short branches by selects, and `a && b` in control flow by one condition.
//!
//! A GPU runs both sides of a divergent branch anyway, and pays for the masks on top.

use ir::analysis::Cfg;
use ir::{BinaryOp, Block, Function, Module, Op, SecondaryMap, Value};

use crate::util::{can_speculate, cost};

/// The most that may be computed in vain for one branch.
const MAX_COST: u32 = 10;
/// Each branch that goes rewrites the phis of its join, so a join with more ways in than this keeps them.
const MAX_PHI_OPERANDS: usize = 1024;

pub(crate) fn if_convert(func: &mut Function, _: &Module) {
    let cfg = Cfg::new(func);
    let mut converter = Converter { func, predecessor_counts: SecondaryMap::new(), changed: false };
    cfg.order().iter().for_each(|&block| converter.predecessor_counts[block] = cfg.predecessors(block).len());
    for &block in cfg.order().iter().rev() {
        while converter.convert(block) {}
    }
    if converter.changed {
        func.commit();
        super::simplify_cfg(func);
    }
}

struct Converter<'f> {
    func: &'f mut Function,
    predecessor_counts: SecondaryMap<Block, usize>,
    changed: bool,
}

impl Converter<'_> {
    fn convert(&mut self, block: Block) -> bool {
        let func = &*self.func;
        let (Op::Branch, &[if_true, if_false]) = (func.op(func.terminator(block)), func.successors(block)) else {
            return false;
        };
        let only_successor =
            |side: Block| (self.is_private(side) && func.successors(side).len() == 1).then(|| func.successors(side)[0]);
        let converted = match (only_successor(if_true), only_successor(if_false)) {
            _ if if_true == if_false => false,
            (Some(join), Some(other)) if join == other => {
                self.merge_stores(if_true, if_false, join);
                self.flatten(block, [if_true, if_false], join)
            }
            (Some(join), _) if join == if_false => self.flatten(block, [if_true, block], join),
            (_, Some(join)) if join == if_true => self.flatten(block, [block, if_false], join),
            _ => self.chain(block, if_true, if_false) || self.chain(block, if_false, if_true),
        };
        self.changed |= converted;
        converted
    }

    fn is_private(&self, side: Block) -> bool {
        self.predecessor_counts[side] == 1 && self.func.phis(side).is_empty()
    }

    fn body(&self, side: Block) -> &[Value] {
        self.func.insts(side).split_last().map_or(&[], |(_, body)| body)
    }

    fn is_cheap(&self, sides: impl Iterator<Item = Block>) -> bool {
        let add = |sum: u32, &inst: &Value| {
            Some(sum + cost(self.func, inst)).filter(|&sum| sum <= MAX_COST && can_speculate(self.func, inst))
        };
        sides.flat_map(|side| self.body(side)).try_fold(0, add).is_some()
    }

    /// Moves a side's instructions up, and leaves it unreachable.
    fn hoist(&mut self, side: Block, block: Block) {
        let length = self.body(side).len();
        let body: Vec<Value> = self.func.blocks[side].insts.drain(..length).collect();
        self.func.before_terminator(block, |builder| body.into_iter().for_each(|inst| builder.place(inst)));
    }

    /// Makes each phi of `join` take one value from `block`: a select of those from the two sides.
    fn select_incoming(&mut self, block: Block, sides: [Block; 2], join: Block) {
        let condition = self.func.arg(self.func.terminator(block), 0);
        for phi in self.func.phis(join).to_vec() {
            let [if_true, if_false] = sides.map(|side| self.func.incoming_from(phi, side));
            let select = |builder: &mut ir::Builder<'_>| builder.select(condition, if_true, if_false);
            let chosen = if if_true == if_false { if_true } else { self.func.before_terminator(block, select) };
            self.func.retain_incoming(phi, |from| !sides.contains(&from));
            self.func.add_incoming(phi, block, chosen);
        }
        self.predecessor_counts[join] -= 1;
    }

    /// A side is `block` itself where the branch goes straight to the join.
    fn flatten(&mut self, block: Block, sides: [Block; 2], join: Block) -> bool {
        let others = || sides.into_iter().filter(|&side| side != block);
        if !self.is_cheap(others()) || !self.can_select(sides, join) {
            return false;
        }
        others().for_each(|side| self.hoist(side, block));
        self.select_incoming(block, sides, join);
        self.func.set_jump(block, join);
        if self.predecessor_counts[join] == 1 && self.func.insts(join).len() < 64 {
            self.absorb(block, join);
        }
        true
    }

    /// A choice between handles or aggregates is best left to control flow.
    fn can_select(&self, sides: [Block; 2], join: Block) -> bool {
        self.func.phis(join).iter().all(|&phi| {
            let is_same = || self.func.incoming_from(phi, sides[0]) == self.func.incoming_from(phi, sides[1]);
            self.func.args(phi).len() <= MAX_PHI_OPERANDS
                && (self.func.ty(phi).scalar().as_lane().is_some() || is_same())
        })
    }

    /// Merges the join in, so that the branch around this one sees a single block.
    fn absorb(&mut self, block: Block, join: Block) {
        let mut insts = std::mem::take(&mut self.func.blocks[join].insts);
        let phi_count = insts.iter().take_while(|&&inst| self.func.is_phi(inst)).count();
        insts.drain(..phi_count).for_each(|phi| self.func.replace(phi, self.func.arg(phi, 0)));
        let jump = self.func.blocks[block].insts.pop();
        self.func.blocks[join].insts.extend(jump);
        self.func.blocks[block].insts.extend(insts);
        self.func.inherit_successors(join, block);
    }

    /// Joins the conditions of `block` and `second` where both can branch to `shared`.
    fn chain(&mut self, block: Block, second: Block, shared: Block) -> bool {
        let (first_branch, second_branch) = (self.func.terminator(block), self.func.terminator(second));
        let (Op::Branch, &[left, right]) = (self.func.op(second_branch), self.func.targets(second_branch)) else {
            return false;
        };
        let sides = if self.func.targets(first_branch)[0] == second { [second, block] } else { [block, second] };
        let is_chain = self.is_private(second) && (left == shared) != (right == shared) && shared != block;
        if !is_chain || !self.is_cheap([second].into_iter()) || !self.can_select(sides, shared) {
            return false;
        }
        self.hoist(second, block);
        self.select_incoming(block, sides, shared);
        let [first, next] = [first_branch, second_branch].map(|branch| self.func.arg(branch, 0));
        let both = self.func.before_terminator(block, |builder| {
            // The first condition is wanted in the sense in which the second leads to the shared block.
            let first = if (sides[0] == block) == (left == shared) { first } else { builder.not(first) };
            builder.binary(if left == shared { BinaryOp::Or } else { BinaryOp::And }, first, next)
        });
        self.func.set_args(first_branch, &[both]);
        self.func.set_targets(first_branch, &[left, right]);
        self.func.rename_predecessor(if left == shared { right } else { left }, second, block);
        true
    }

    /// Two sides that end in stores to the same addresses store once, after the join.
    fn merge_stores(&mut self, left: Block, right: Block, join: Block) {
        let func = &*self.func;
        let are_alike = |&(first, second): &(Value, Value)| {
            matches!(func.op(first), Op::Store(access) if access.is_plain())
                && func.op(first) == func.op(second)
                && func.accessed_type(first) == func.accessed_type(second)
                && func.arg(first, 1) == func.arg(second, 1)
        };
        let [from_left, from_right] = [left, right].map(|side| self.body(side).iter().rev().copied());
        let pairs: Vec<(Value, Value)> = from_left.zip(from_right).take_while(are_alike).collect();
        if pairs.is_empty() || self.predecessor_counts[join] != 2 {
            return;
        }
        let func = &mut *self.func;
        let mut merged = Vec::new();
        for &(first, second) in &pairs {
            let phi = func.create(Op::Phi, func.accessed_type(first), &[func.arg(first, 0), func.arg(second, 0)]);
            func.set_targets(phi, &[left, right]);
            func.args_mut(first)[0] = phi;
            merged.push(phi);
        }
        for side in [left, right] {
            let end = func.insts(side).len() - 1;
            func.blocks[side].insts.drain(end - pairs.len()..end);
        }
        merged.extend(pairs.iter().rev().map(|&(first, _)| first));
        let position = func.phis(join).len();
        func.blocks[join].insts.splice(position..position, merged);
    }
}
