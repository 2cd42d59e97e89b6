//! Frees the values and blocks that passes have left behind.
//!
//! Side tables have an entry for every value that was ever made, and what a pass adds lies far from its neighbours.
//! In a large function both cost more in cache misses than a copy does.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;

use crate::{Block, BlockData, Function, Value};

/// Below this many values, a function fits in the cache with all its waste.
const LEAST_VALUES: usize = 4096;

impl Function {
    /// Renumbers values and blocks in layout order, if a third of them are waste. No handle stays valid.
    pub fn collect_garbage(&mut self) {
        if self.value_count() < LEAST_VALUES {
            return;
        }
        let insts: usize = self.layout.iter().map(|&block| self.insts(block).len()).sum();
        let live = insts + self.params.len() + self.constants.len() + self.aggregates.len() + self.layout.len();
        if 2 * (self.value_count() + self.blocks.len()) > 3 * live {
            self.remove_unreachable_blocks();
            *self = self.compacted(live);
        }
    }

    fn compacted(&self, capacity: usize) -> Function {
        let mut new = self.declaration();
        new.reserve(capacity);
        let mut blocks: SecondaryMap<Block, PackedOption<Block>> = SecondaryMap::new();
        let mut values: SecondaryMap<Value, PackedOption<Value>> = SecondaryMap::new();
        blocks.resize(self.blocks.len());
        values.resize(self.value_count());
        for (index, param) in self.params.iter().enumerate() {
            values[param.value] = new.params[index].value.into();
            new.set_name(new.params[index].value, self.name_of(param.value).cloned());
        }
        for &block in &self.layout {
            let copy = |&inst: &Value| {
                for &arg in self.args(inst).iter().filter(|&&arg| self.op(arg).is_constant()) {
                    if values[arg].is_none() {
                        values[arg] = new.import_constant(self, arg).into();
                    }
                }
                let copy = new.create_copy(self.copy_inst(inst));
                values[inst] = copy.into();
                copy
            };
            let BlockData { insts, name, unroll } = &self.blocks[block];
            let insts = insts.iter().map(copy).collect();
            blocks[block] = new.blocks.push(BlockData { insts, name: name.clone(), unroll: *unroll }).into();
        }
        new.layout = new.blocks.keys().collect();
        for copy in self.all_insts().map(|inst| values[inst].unwrap()) {
            new.args_mut(copy).iter_mut().for_each(|arg| *arg = values[*arg].expect("an operand is in the layout"));
            new.targets_mut(copy).iter_mut().for_each(|to| *to = blocks[*to].expect("a target is in the layout"));
        }
        new
    }
}
