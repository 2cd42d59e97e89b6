//! Reductions and scans of a sub-group in a few DPP steps.
//!
//! A scan only ever reads lower lanes. So if the active lanes are the lowest ones, as in a whole wave or in a group's
//! last, it needs nothing of an inactive lane. For any other set of lanes, the operation stays, to become a loop.

use ir::{
    BinaryOp, Builder, Effects, Func, Function, GroupMode, GroupOp, IntPredicate, Intrinsic, Module, Op, Result, Scope,
    Type, Value,
};

use crate::Generation;
use crate::select::dpp::{ALL, ROW_BROADCAST_15, ROW_BROADCAST_31, ROW_SHIFT_RIGHT, WAVE_SHIFT_RIGHT};
use crate::target::Target;

const UPDATE_DPP: &str = "llvm.amdgcn.update.dpp.i32";
/// Most patterns move values within a row of this many lanes.
const ROW_LANES: u32 = 16;

pub(super) fn scan_with_dpp(module: &mut Module, target: Target) -> Result {
    let has_fold = |func: &Function| func.all_insts().any(|inst| suitable_fold(func, inst).is_some());
    if !target.since(Generation::Gfx8) || !module.definitions().any(|(_, func)| has_fold(func)) {
        return Ok(());
    }
    let update_dpp = module.find_function(UPDATE_DPP).unwrap_or_else(|| module.functions.push(declare_update_dpp()));
    module.try_edit_all(|func, _| {
        if has_fold(func) {
            func.rewrite(|builder, inst| {
                let expansion = suitable_fold(builder, inst).map(|(operation, mode)| {
                    let ty = builder.ty(inst);
                    let identity = passes::fold_identity(builder, operation, ty);
                    let step = passes::fold_step(operation, ty);
                    Scan { target, update_dpp, ty, step, identity }.expand(builder, inst, mode)
                });
                expansion.into()
            });
        }
        Ok(())
    })
}

fn suitable_fold(func: &Function, inst: Value) -> Option<(GroupOp, GroupMode)> {
    let (scope, operation, mode) = passes::group_fold(func, inst)?;
    let ty = func.ty(inst);
    (scope == Scope::SubGroup && !ty.is_vector() && matches!(ty.bits(), 8 | 16 | 32 | 64)).then_some((operation, mode))
}

fn declare_update_dpp() -> Function {
    let mut declaration = Function::new(UPDATE_DPP.into(), Type::I32);
    for ty in [Type::I32, Type::I32, Type::I32, Type::I32, Type::I32, Type::BOOL] {
        declaration.add_param(ty);
    }
    declaration.attributes.effects = Effects::None;
    declaration
}

struct Scan {
    target: Target,
    update_dpp: Func,
    ty: Type,
    /// What combines two values.
    step: Op,
    identity: Value,
}

impl Scan {
    fn expand(&self, builder: &mut Builder<'_>, inst: Value, mode: GroupMode) -> Value {
        let operands: [Value; 4] = builder.operands(inst);
        let always = builder.bool(true);
        let mask_type = if self.target.wave_size == 64 { Type::I64 } else { Type::I32 };
        let active = builder.push(Op::Intrinsic(Intrinsic::Ballot), mask_type, &[always]);
        // Adding one clears every bit of a mask exactly if its bits are the lowest.
        let carried = builder.binary_imm(BinaryOp::Add, active, 1);
        let beyond_gap = builder.binary(BinaryOp::And, active, carried);
        let has_no_gap = builder.icmp_imm(IntPredicate::Eq, beyond_gap, 0);
        let [steps, gaps, done] =
            ["scan.steps", "scan.gaps", "scan.done"].map(|name| builder.add_block(Some(name.into())));
        builder.branch(has_no_gap, steps, gaps);

        builder.block = steps;
        let inclusive = self.inclusive(builder, operands[3]);
        let stepped = match mode {
            GroupMode::InclusiveScan => inclusive,
            GroupMode::ExclusiveScan => self.previous_lane(builder, inclusive),
            GroupMode::Reduce => {
                let count = builder.intrinsic(Intrinsic::Ctpop, &[active]);
                let count = builder.resize(count, Type::I32, false);
                let last = builder.binary_imm(BinaryOp::Add, count, -1);
                self.read_lane(builder, inclusive, last)
            }
        };
        builder.jump(done);

        builder.block = gaps;
        let looped = builder.push(Op::Intrinsic(Intrinsic::GroupFold), self.ty, &operands);
        builder.jump(done);

        builder.block = done;
        builder.phi(self.ty, &[(steps, stepped), (gaps, looped)])
    }

    fn inclusive(&self, builder: &mut Builder<'_>, mut value: Value) -> Value {
        let mut moves = [1, 2, 4, 8].map(|distance| (ROW_SHIFT_RIGHT + distance, ALL)).to_vec();
        if self.crosses_rows() {
            // The odd rows take the total of the row before, and then the upper half takes that of the lower.
            moves.extend([(ROW_BROADCAST_15, 0b1010), (ROW_BROADCAST_31, 0b1100)]);
        }
        for (pattern, rows) in moves {
            let earlier = self.shift(builder, value, pattern, rows);
            value = builder.push(self.step, self.ty, &[earlier, value]);
        }
        for first in self.rows_left_to_join() {
            let lane = builder.push(Op::Intrinsic(Intrinsic::SubGroupLocalId), Type::I32, &[]);
            let row_start = builder.binary_imm(BinaryOp::And, lane, -i64::from(ROW_LANES));
            let is_in_row = builder.icmp_imm(IntPredicate::Eq, row_start, first.into());
            let before = builder.i32(first as i32 - 1);
            let earlier = self.read_lane(builder, value, before);
            let joined = builder.push(self.step, self.ty, &[earlier, value]);
            value = builder.select(is_in_row, joined, value);
        }
        value
    }

    /// The value of the lane before each lane, and the identity for the first.
    fn previous_lane(&self, builder: &mut Builder<'_>, value: Value) -> Value {
        let pattern = if self.crosses_rows() { WAVE_SHIFT_RIGHT } else { ROW_SHIFT_RIGHT + 1 };
        let mut shifted = self.shift(builder, value, pattern, ALL);
        for first in self.rows_left_to_join() {
            let lane = builder.push(Op::Intrinsic(Intrinsic::SubGroupLocalId), Type::I32, &[]);
            let starts_row = builder.icmp_imm(IntPredicate::Eq, lane, first.into());
            let before = builder.i32(first as i32 - 1);
            let earlier = self.read_lane(builder, value, before);
            shifted = builder.select(starts_row, earlier, shifted);
        }
        shifted
    }

    fn crosses_rows(&self) -> bool {
        !self.target.since(Generation::Gfx10)
    }

    /// The first lane of each row that DPP cannot give the previous row's values.
    fn rows_left_to_join(&self) -> impl Iterator<Item = u32> + use<> {
        let end = if self.crosses_rows() { 0 } else { self.target.wave_size };
        (ROW_LANES..end).step_by(ROW_LANES as usize)
    }

    fn read_lane(&self, builder: &mut Builder<'_>, value: Value, lane: Value) -> Value {
        let scope = builder.i32(Scope::SubGroup as i32);
        builder.push(Op::Intrinsic(Intrinsic::GroupRead), self.ty, &[scope, value, lane])
    }

    /// Moves a value between lanes, a word at a time. A lane that gets nothing has the identity.
    fn shift(&self, builder: &mut Builder<'_>, value: Value, pattern: u32, rows: u32) -> Value {
        let integer = self.ty.as_int();
        let source = builder.bitcast(value, integer);
        let identity = builder.as_bits(self.identity).expect("an identity is a constant");
        let move_word = |builder: &mut Builder<'_>, word: Value, old: u32| {
            let [old_word, pattern, rows, banks] = [old, pattern, rows, ALL].map(|number| builder.i32(number as i32));
            let zeroes_missing = builder.bool(old == 0);
            builder.push(Op::Call(self.update_dpp), Type::I32, &[old_word, word, pattern, rows, banks, zeroes_missing])
        };
        if integer == Type::I64 {
            let words = builder.bitcast(source, Type::I32.by(2));
            let moved = [0, 1].map(|index| {
                let word = builder.lane(words, index);
                move_word(builder, word, (identity >> (32 * index)) as u32)
            });
            let words = builder.compose(Type::I32.by(2), &moved);
            return builder.bitcast(words, self.ty);
        }
        let word = builder.resize(source, Type::I32, false);
        let moved = move_word(builder, word, identity as u32);
        let narrowed = builder.resize(moved, integer, false);
        builder.bitcast(narrowed, self.ty)
    }
}
