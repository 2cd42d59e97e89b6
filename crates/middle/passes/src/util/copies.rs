//! Duplicating instructions, and restoring SSA form afterwards.

use ir::{Block, Builder, Function, SecondaryMap, SsaBuilder, Value, Variable};
use rustc_hash::FxHashMap;

/// The copy of each value that has one. Any other value stands for itself.
#[derive(Clone, Default)]
pub(crate) struct ValueMap(pub(crate) FxHashMap<Value, Value>);

impl ValueMap {
    pub(crate) fn get(&self, value: Value) -> Value {
        self.0.get(&value).copied().unwrap_or(value)
    }
}

/// Appends a copy of an instruction, with mapped operands and the same targets, and maps it.
pub(crate) fn clone_inst(builder: &mut Builder<'_>, inst: Value, map: &mut ValueMap) -> Value {
    let mut copy = builder.copy_inst(inst);
    copy.args.iter_mut().for_each(|arg| *arg = map.get(*arg));
    let copy = builder.create_copy(copy);
    builder.place(copy);
    map.0.insert(inst, copy);
    copy
}

/// Values that now have several definitions, or that no longer dominate their uses.
#[derive(Default)]
pub struct Copies {
    ssa: SsaBuilder,
    originals: SecondaryMap<Value, Option<(Variable, Block)>>,
}

impl Copies {
    /// Registers a value and its block, so that its uses are repaired.
    pub fn track(&mut self, func: &mut Function, original: Value, home: Block) -> Variable {
        let declare = || {
            let variable = self.ssa.declare(func.ty(original), func.name_of(original).cloned());
            self.ssa.write(func, variable, home, original);
            (variable, home)
        };
        self.originals[original].get_or_insert_with(declare).0
    }

    /// Notes that throughout `block` and after it, `copy` stands for the original.
    pub fn add(&mut self, func: &mut Function, (original, home): (Value, Block), (copy, block): (Value, Block)) {
        let variable = self.track(func, original, home);
        self.ssa.write(func, variable, block, copy);
    }

    /// What stands for the original on entry to a block that has no copy yet.
    pub(crate) fn reaching(&mut self, func: &mut Function, (original, home): (Value, Block), block: Block) -> Value {
        let variable = self.track(func, original, home);
        self.ssa.read(func, variable, block)
    }

    /// Points each use of an original at the definition that reaches it, with phis where several do.
    pub fn repair(mut self, func: &mut Function) {
        for position in 0..func.layout.len() {
            let block = func.layout[position];
            for index in 0..func.insts(block).len() {
                let inst = func.insts(block)[index];
                for slot in 0..func.args(inst).len() {
                    let Some((variable, home)) = self.originals[func.arg(inst, slot)] else { continue };
                    let place = func.place_of_use(inst, slot, block);
                    if place != home {
                        func.args_mut(inst)[slot] = self.ssa.read(func, variable, place);
                    }
                }
            }
        }
        self.ssa.finish(func);
    }
}
