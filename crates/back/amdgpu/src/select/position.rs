//! Where a work-item is in its wave, its group and the launch.

use ir::{Convention, Intrinsic, Op, Result, Type, Value, bail};

use super::Selector;
use super::address::Split;
use super::arithmetic::{Shift, zero_extended};
use crate::Generation;
use crate::arguments::hidden;
use crate::mir::Opcode::*;
use crate::mir::{Input, Operand, imm, reg};

impl Selector<'_> {
    fn required_size(&self, dimension: u32) -> Option<u32> {
        self.func.attributes.required_group_size.map(|sizes| sizes[dimension as usize])
    }

    fn local_size(&mut self, dimension: u32) -> Operand {
        if let Some(size) = self.required_size(dimension) {
            return imm(size);
        }
        let word = self.hidden_word(hidden::GROUP_SIZES + dimension / 2 * 4);
        self.field(word, dimension % 2 * 16, 16, false)
    }

    fn local_id(&mut self, dimension: u32) -> Operand {
        if self.required_size(dimension) == Some(1) {
            return imm(0);
        }
        if self.func.is_entry_point() && !self.target.processor.has_packed_ids() {
            let id = self.input(Input::ItemId(dimension as u8));
            return self.narrow(id, 10);
        }
        let packed = self.packed_ids(dimension);
        let is_alone = self.func.is_entry_point() && (1..3).all(|other| self.required_size(other) == Some(1));
        if is_alone { self.narrow(packed, 10) } else { self.field(packed, 10 * dimension, 10, false) }
    }

    /// The work-item's ids, with ten bits each, up to this dimension at least.
    pub(super) fn packed_ids(&mut self, dimension: u32) -> Operand {
        if !self.func.is_entry_point() || self.target.processor.has_packed_ids() {
            self.out.usage.inputs.push(Input::ItemId(dimension as u8));
            return self.input(Input::ItemId(0));
        }
        (0..=dimension).fold(imm(0), |packed, dimension| {
            let id = self.local_id(dimension);
            let id = self.shift(Shift::Left, id, imm(10 * dimension));
            self.or(packed, id)
        })
    }

    pub(super) fn group_id(&mut self, dimension: u32) -> Operand {
        if !self.target.since(Generation::Gfx12) {
            return self.input(Input::GroupId(dimension as u8));
        }
        self.out.usage.inputs.push(Input::GroupId(dimension as u8));
        match dimension {
            0 => self.op(SMovB32, &[Operand::physical(reg::TTMP9, 1)]),
            _ => self.field(Operand::physical(reg::TTMP7, 1), 16 * (dimension - 1), 16, false),
        }
    }

    pub(super) fn lane_id(&mut self) -> Operand {
        let mut lane = self.op(VMbcntLo, &[imm(u32::MAX), imm(0)]);
        if self.target.wave_size == 64 {
            lane = self.op(VMbcntHi, &[imm(u32::MAX), lane]);
        }
        self.narrow(lane, 6)
    }

    fn group_items(&mut self) -> Operand {
        (0..3).fold(imm(1), |items, dimension| {
            let size = self.local_size(dimension);
            self.mul(items, size)
        })
    }

    /// The linear id of the wave's first work-item.
    fn wave_start(&mut self) -> Operand {
        let linear = (0..3).rev().fold(imm(0), |linear, dimension| {
            let (size, id) = (self.local_size(dimension), self.local_id(dimension));
            let rows = self.mul(linear, size);
            self.add(rows, id)
        });
        let any = self.scalar(linear);
        self.and(any, imm(self.target.wave_size.wrapping_neg()))
    }

    pub(super) fn position(&mut self, inst: Value, intrinsic: Intrinsic) -> Result<Operand> {
        use Intrinsic::*;
        let func = self.func;
        let dimension = func
            .args(inst)
            .first()
            .map_or(0, |&arg| if let Op::Const(at) = func.op(arg) { at.min(2) as u32 } else { 0 });
        if matches!(func.convention, Convention::Shader(_)) && !matches!(intrinsic, SubGroupLocalId | SubGroupMaxSize) {
            bail!(self.span, "a graphics shader gets its position from its arguments");
        }
        let (wave_size, is_wide) = (self.target.wave_size, func.ty(inst) == Type::I64);
        let value = match intrinsic {
            GlobalId => {
                let (group, size, id) =
                    (self.group_id(dimension), self.local_size(dimension), self.local_id(dimension));
                // A launch has fewer than 2^32 items in each dimension.
                let (start, offset) = (self.mul(group, size), self.hidden_pair(hidden::GLOBAL_OFFSETS + 8 * dimension));
                let base = self.add(offset, zero_extended(start));
                self.splits.insert(inst, Split { base, offset: id, most: 1023 });
                self.add_word(base, id)
            }
            LocalId => self.local_id(dimension),
            GroupId => self.group_id(dimension),
            LocalSize | EnqueuedLocalSize => self.local_size(dimension),
            GroupCount => self.hidden_word(hidden::GROUP_COUNTS + 4 * dimension),
            GlobalSize => {
                let (count, size) =
                    (self.hidden_word(hidden::GROUP_COUNTS + 4 * dimension), self.local_size(dimension));
                self.mul(count, size)
            }
            GlobalOffset => self.hidden_pair(hidden::GLOBAL_OFFSETS + 8 * dimension),
            Dimensions => {
                let word = self.hidden_word(hidden::DIMENSIONS);
                self.field(word, 0, 16, false)
            }
            SubGroupLocalId => self.lane_id(),
            SubGroupMaxSize => imm(wave_size),
            SubGroupId => {
                let start = self.wave_start();
                self.shift(Shift::Right, start, imm(wave_size.ilog2()))
            }
            SubGroupSize => {
                let (items, start) = (self.group_items(), self.wave_start());
                let rest = self.sub(items, start);
                self.extreme(ir::IntPredicate::Ult, rest, imm(wave_size))
            }
            _ => {
                let items = self.group_items();
                let rounded = self.add(items, imm(wave_size - 1));
                self.shift(Shift::Right, rounded, imm(wave_size.ilog2()))
            }
        };
        Ok(match (value.is_wide(), is_wide) {
            (false, true) => zero_extended(value),
            (true, false) => value.low(),
            _ => value,
        })
    }
}
