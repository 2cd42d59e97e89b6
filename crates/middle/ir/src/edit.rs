//! Changing a function: replacing values, rewriting instructions, and surgery on the flow graph.

use cranelift_entity::EntitySet;

use crate::analysis::{Cfg, Dominators, Loops, reverse_postorder};
use crate::{Block, Builder, Function, Op, Span, Type, Value};

/// What becomes of an instruction in [`Function::rewrite`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rewrite {
    /// It stays, after whatever was built for it.
    Keep,
    Replace(Value),
    /// It goes. Nothing that stays may use it.
    Remove,
}

impl From<Option<Value>> for Rewrite {
    fn from(replacement: Option<Value>) -> Rewrite {
        replacement.map_or(Rewrite::Keep, Rewrite::Replace)
    }
}

impl Function {
    /// Notes that `new` takes the place, and if it has none the name, of `old`.
    /// Operands still say `old` until [`Function::commit`] or [`Function::resolve_args`].
    pub fn replace(&mut self, old: Value, new: Value) {
        let new = self.resolve(new);
        debug_assert_ne!(old, new, "a value cannot replace itself");
        self.aliases.resize(self.value_count());
        self.aliases[old] = new.into();
        self.has_new_aliases = true;
        if let Some(name) = self.name_of(old).cloned().filter(|_| self.op(new).is_instruction()) {
            self.suggest_name(new, &name);
        }
    }

    pub fn is_replaced(&self, value: Value) -> bool {
        self.aliases[value].is_some()
    }

    /// What stands for a value, after all replacements so far.
    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(alias) = self.aliases[value].expand() {
            value = alias;
        }
        value
    }

    #[inline]
    pub fn resolve_args(&mut self, inst: Value) {
        if self.has_new_aliases && self.args(inst).iter().any(|&arg| self.is_replaced(arg)) {
            self.follow_aliases(inst);
        }
    }

    fn follow_aliases(&mut self, inst: Value) {
        for index in 0..self.args(inst).len() {
            let arg = self.arg(inst, index);
            if self.is_replaced(arg) {
                let resolved = self.resolve(arg);
                self.aliases[arg] = resolved.into();
                self.args_mut(inst)[index] = resolved;
            }
        }
    }

    /// Removes the instructions that were replaced, and updates every operand.
    pub fn commit(&mut self) {
        if !self.has_new_aliases {
            return;
        }
        self.retain_insts(|func, inst| {
            func.resolve_args(inst);
            !func.is_replaced(inst)
        });
        self.has_new_aliases = false;
    }

    /// Removes the instructions that fail the test, which cannot see the block that it is in.
    pub fn retain_insts(&mut self, mut keep: impl FnMut(&mut Function, Value) -> bool) {
        for index in 0..self.layout.len() {
            let block = self.layout[index];
            let mut insts = std::mem::take(&mut self.blocks[block].insts);
            insts.retain(|&inst| keep(self, inst));
            self.blocks[block].insts = insts;
        }
    }

    /// Visits each instruction, definitions before uses (but for phis), with its operands up to date and a
    /// builder that inserts before it. What is built is not visited. Unreachable blocks are removed first.
    ///
    /// The visitor may add control flow: the rest of the block goes wherever it leaves the builder.
    pub fn rewrite(&mut self, mut visit: impl FnMut(&mut Builder<'_>, Value) -> Rewrite) {
        self.rewrite_with(&mut visit);
    }

    /// [`Function::rewrite`] with a visitor that can fail. The rest of the function is then left as it is.
    pub fn try_rewrite(
        &mut self,
        mut visit: impl FnMut(&mut Builder<'_>, Value) -> crate::Result<Rewrite>,
    ) -> crate::Result {
        let mut outcome = Ok(());
        self.rewrite(|builder, inst| match outcome {
            Ok(()) => visit(builder, inst).map_err(|error| outcome = Err(error)).unwrap_or(Rewrite::Keep),
            Err(_) => Rewrite::Keep,
        });
        outcome
    }

    fn rewrite_with(&mut self, visit: &mut dyn FnMut(&mut Builder<'_>, Value) -> Rewrite) {
        let order = reverse_postorder(self);
        self.retain_blocks(&order);
        let mut pending = Vec::new();
        for &block in &order {
            pending.append(&mut self.blocks[block].insts);
            let mut builder = Builder::new(self, block, Span::NONE);
            for inst in pending.drain(..) {
                builder.resolve_args(inst);
                builder.span = builder.span_of(inst);
                match visit(&mut builder, inst) {
                    Rewrite::Replace(new) if new != inst => builder.replace(inst, new),
                    Rewrite::Keep | Rewrite::Replace(_) => builder.place(inst),
                    Rewrite::Remove => {}
                }
            }
            let last = builder.block;
            if last != block {
                self.inherit_successors(block, last);
            }
        }
        self.commit();
        if self.layout.len() > order.len() {
            self.layout = reverse_postorder(self);
        }
    }

    /// Adds a phi with no operands after the block's other phis.
    pub fn add_phi(&mut self, block: Block, ty: Type) -> Value {
        let (phi, at) = (self.create(Op::Phi, ty, &[]), self.phis(block).len());
        self.blocks[block].insts.insert(at, phi);
        phi
    }

    /// Builds instructions just before a block's terminator.
    pub fn before_terminator<T>(&mut self, block: Block, build: impl FnOnce(&mut Builder<'_>) -> T) -> T {
        let terminator = self.blocks[block].insts.pop().expect("a block ends in a terminator");
        let span = self.span_of(terminator);
        let result = build(&mut Builder::new(self, block, span));
        self.blocks[block].insts.push(terminator);
        result
    }

    /// Builds instructions at the start of the function, after its allocas.
    pub fn at_entry<T>(&mut self, build: impl FnOnce(&mut Builder<'_>) -> T) -> T {
        let (entry, span) = (self.entry(), self.span);
        let allocas = self.insts(entry).iter().take_while(|&&inst| matches!(self.op(inst), Op::Alloca(..))).count();
        let rest = self.blocks[entry].insts.split_off(allocas);
        let result = build(&mut Builder::new(self, entry, span));
        self.blocks[entry].insts.extend(rest);
        result
    }

    /// Turns a block's terminator into a jump. Phis in the targets are the caller's concern.
    pub fn set_jump(&mut self, block: Block, target: Block) {
        let terminator = self.terminator(block);
        self.set_op(terminator, Op::Jump);
        self.set_args(terminator, &[]);
        self.set_targets(terminator, &[target]);
    }

    /// Sends every edge from `block` to `old` to `new`. Phis in both are the caller's concern.
    pub fn retarget(&mut self, block: Block, old: Block, new: Block) {
        self.substitute_block(self.terminator(block), old, new);
    }

    /// Tells the phis of `block` that what came from `old` now comes from `new`.
    pub fn rename_predecessor(&mut self, block: Block, old: Block, new: Block) {
        for index in 0..self.phis(block).len() {
            self.substitute_block(self.insts(block)[index], old, new);
        }
    }

    /// Updates phis after `new` has taken over the terminator of `old`.
    pub fn inherit_successors(&mut self, old: Block, new: Block) {
        for index in 0..self.successors(new).len() {
            self.rename_predecessor(self.successors(new)[index], old, new);
        }
    }

    /// Drops what the phis of `block` take from a block that no longer leads there.
    pub fn forget_predecessor(&mut self, block: Block, predecessor: Block) {
        for index in 0..self.phis(block).len() {
            self.retain_incoming(self.insts(block)[index], |from| from != predecessor);
        }
    }

    fn substitute_block(&mut self, inst: Value, old: Block, new: Block) {
        self.targets_mut(inst).iter_mut().filter(|block| **block == old).for_each(|block| *block = new);
    }

    /// Puts a new block on all edges from these predecessors to `target`, with the phis that it needs.
    pub fn split_predecessors(&mut self, target: Block, predecessors: &[Block]) -> Block {
        let middle = self.add_block(None);
        for index in 0..self.phis(target).len() {
            let phi = self.insts(target)[index];
            let moved: Vec<_> = self.incoming(phi).filter(|(from, _)| predecessors.contains(from)).collect();
            let merged = if moved.iter().all(|&(_, value)| value == moved[0].1) {
                moved[0].1
            } else {
                let (ty, span, name) = (self.ty(phi), self.span_of(phi), self.name_of(phi).cloned());
                let merged = Builder::new(self, middle, span).phi(ty, &moved);
                self.set_name(merged, name);
                merged
            };
            self.retain_incoming(phi, |from| !predecessors.contains(&from));
            self.add_incoming(phi, middle, merged);
        }
        predecessors.iter().for_each(|&predecessor| self.retarget(predecessor, target, middle));
        let span = self.span_of(self.terminator(predecessors[0]));
        Builder::new(self, middle, span).jump(target);
        middle
    }

    pub fn remove_unreachable_blocks(&mut self) {
        if !self.is_single_block() {
            self.retain_blocks(&reverse_postorder(self));
        }
    }

    /// Removes the unreachable blocks, and gives the graph of the rest.
    pub fn pruned_cfg(&mut self) -> Cfg {
        let cfg = Cfg::new(self);
        self.retain_blocks(cfg.order());
        cfg
    }

    /// Lays the reachable blocks out in reverse postorder with each loop in one piece, and removes the rest.
    pub fn sort_blocks(&mut self) {
        if !self.is_single_block() {
            let cfg = self.pruned_cfg();
            self.sort_blocks_by(&cfg);
        }
    }

    /// [`Function::sort_blocks`] for a caller that has the pruned graph.
    pub fn sort_blocks_by(&mut self, cfg: &Cfg) {
        self.layout = Loops::new(cfg, &Dominators::new(cfg)).nested_order().to_vec();
    }

    fn retain_blocks(&mut self, reachable: &[Block]) {
        if reachable.len() == self.layout.len() {
            return;
        }
        let mut kept = EntitySet::new();
        kept.extend(reachable.iter().copied());
        self.layout.retain(|&block| kept.contains(block));
        for &block in reachable {
            for index in 0..self.phis(block).len() {
                self.retain_incoming(self.insts(block)[index], |from| kept.contains(from));
            }
        }
    }

    /// Replaces each phi that merges one value, apart from itself, by that value.
    pub fn remove_trivial_phis(&mut self) {
        let mut phis: Vec<Value> = self.layout.iter().flat_map(|&block| self.phis(block)).copied().collect();
        loop {
            let before = phis.len();
            phis.retain(|&phi| {
                let mut others = self.args(phi).iter().map(|&arg| self.resolve(arg)).filter(|&arg| arg != phi);
                let first = others.next();
                let is_trivial = others.all(|other| Some(other) == first);
                if is_trivial && !self.is_replaced(phi) {
                    let value = first.unwrap_or_else(|| self.undef(self.ty(phi)));
                    self.replace(phi, value);
                }
                !is_trivial
            });
            if phis.len() == before {
                break self.commit();
            }
            // Chains resolve in one sweep if it runs their way.
            phis.reverse();
        }
    }
}
