//! Turns reads and writes of variables into SSA form.
//!
//! Within a block, a read sees the last write at once. Any other read gives a placeholder, which
//! [`SsaBuilder::finish`] resolves when the flow graph is whole: phis go at iterated dominance
//! frontiers (Cytron et al., 1991), and only those that a read needs are kept. Unlike a search from
//! each read (Braun et al., 2013), that stays linear when many variables live across many blocks.

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap, entity_impl};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analysis::{Cfg, Dominators, Visit};
use crate::{Block, Function, Name, Op, Type, Value};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variable(u32);
entity_impl!(Variable, "variable");

struct VariableData {
    ty: Type,
    name: Option<Name>,
    written_in: SmallVec<[Block; 4]>,
    is_read_across_blocks: bool,
}

#[derive(Clone, Default)]
struct BlockVariables {
    placeholders: SmallVec<[(Variable, Value); 2]>,
    written: SmallVec<[Variable; 4]>,
    phis: SmallVec<[(Variable, Value); 2]>,
}

/// Blocks can be filled in any order, but one block's reads and writes must come in program order.
#[derive(Default)]
pub struct SsaBuilder {
    variables: PrimaryMap<Variable, VariableData>,
    blocks: SecondaryMap<Block, BlockVariables>,
    /// The latest value of a variable in a block, and whether it was written there.
    latest: FxHashMap<(Variable, Block), (Value, bool)>,
}

impl SsaBuilder {
    /// The variable starts undefined. Its phis and the values written to it take its name.
    pub fn declare(&mut self, ty: Type, name: Option<Name>) -> Variable {
        self.variables.push(VariableData { ty, name, written_in: SmallVec::new(), is_read_across_blocks: false })
    }

    pub fn write(&mut self, func: &mut Function, variable: Variable, block: Block, value: Value) {
        if let Some(name) = &self.variables[variable].name {
            func.suggest_name(value, name);
        }
        if !matches!(self.latest.insert((variable, block), (value, true)), Some((_, true))) {
            self.variables[variable].written_in.push(block);
            self.blocks[block].written.push(variable);
        }
    }

    /// The result may be a placeholder, which looks like a phi with no operands.
    pub fn read(&mut self, func: &mut Function, variable: Variable, block: Block) -> Value {
        let make_placeholder = || {
            let placeholder = func.create(Op::Phi, self.variables[variable].ty, &[]);
            self.variables[variable].is_read_across_blocks = true;
            self.blocks[block].placeholders.push((variable, placeholder));
            (placeholder, false)
        };
        self.latest.entry((variable, block)).or_insert_with(make_placeholder).0
    }

    /// Every block in the layout must have its terminator. Unreachable ones are removed.
    pub fn finish(mut self, func: &mut Function) {
        if !self.variables.values().any(|variable| variable.is_read_across_blocks) {
            func.remove_unreachable_blocks();
            return func.commit();
        }
        let cfg = func.pruned_cfg();
        let dominators = Dominators::new(&cfg);
        let first_phi = func.value_count();
        self.create_phis(func, &cfg, &dominators);
        self.rename(func, &cfg, &dominators);
        func.commit();
        self.place_used_phis(func, first_phi);
        func.remove_trivial_phis();
    }

    fn create_phis(&mut self, func: &mut Function, cfg: &Cfg, dominators: &Dominators) {
        let frontiers = dominators.frontiers(cfg);
        let mut last_given: SecondaryMap<Block, Option<Variable>> = SecondaryMap::new();
        for (variable, data) in self.variables.iter_mut().filter(|(_, data)| data.is_read_across_blocks) {
            while let Some(block) = data.written_in.pop() {
                for &join in &frontiers[block] {
                    if last_given[join].replace(variable) != Some(variable) {
                        let phi = func.create(Op::Phi, data.ty, &[]);
                        func.set_name(phi, data.name.clone());
                        self.blocks[join].phis.push((variable, phi));
                        data.written_in.push(join);
                    }
                }
            }
        }
    }

    fn rename(&self, func: &mut Function, cfg: &Cfg, dominators: &Dominators) {
        let mut current: SecondaryMap<Variable, Option<Value>> = SecondaryMap::new();
        let (mut shadowed, mut scopes) = (Vec::new(), Vec::new());
        let or_undef = |func: &mut Function, value: Option<Value>, variable: Variable| {
            value.unwrap_or_else(|| func.undef(self.variables[variable].ty))
        };
        for visit in dominators.walk() {
            let Visit::Enter(block) = visit else {
                let scope = scopes.pop().expect("each block that is left was entered");
                shadowed.drain(scope..).rev().for_each(|(variable, value)| current[variable] = value);
                continue;
            };
            scopes.push(shadowed.len());
            let here = &self.blocks[block];
            for &(variable, phi) in &here.phis {
                shadowed.push((variable, current[variable].replace(phi)));
            }
            for &(variable, placeholder) in &here.placeholders {
                let value = or_undef(func, current[variable], variable);
                func.replace(placeholder, value);
            }
            for &variable in &here.written {
                shadowed.push((variable, current[variable].replace(self.latest[&(variable, block)].0)));
            }
            for &(variable, phi) in cfg.successors(block).iter().flat_map(|&next| &self.blocks[next].phis) {
                let value = or_undef(func, current[variable], variable);
                func.add_incoming(phi, block, value);
            }
        }
    }

    fn place_used_phis(&self, func: &mut Function, first_phi: usize) {
        let is_new = |func: &Function, value: Value| value.as_u32() as usize >= first_phi && func.is_phi(value);
        let operands = func.all_insts().flat_map(|inst| func.args(inst)).copied();
        let mut pending: Vec<Value> = operands.filter(|&arg| is_new(func, arg)).collect();
        let mut used = EntitySet::new();
        while let Some(phi) = pending.pop() {
            if used.insert(phi) {
                for index in 0..func.args(phi).len() {
                    func.args_mut(phi)[index] = func.resolve(func.arg(phi, index));
                }
                pending.extend(func.args(phi).iter().filter(|&&arg| is_new(func, arg)));
            }
        }
        for (block, here) in self.blocks.iter().filter(|(_, here)| !here.phis.is_empty()) {
            let phis = here.phis.iter().map(|&(_, phi)| phi).filter(|&phi| used.contains(phi));
            func.blocks[block].insts.splice(..0, phis);
        }
    }
}
