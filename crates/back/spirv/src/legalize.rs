//! Removes the last things that SPIR-V cannot say, so that the rest is written one to one.
//!
//! Afterwards truth values meet only logic and selects, every type in memory is native (see
//! [`Layout`]), and the blocks are in an order that puts dominators first.

use ir::analysis::KnownBits;
use ir::{
    Access, BinaryOp, Builder, CastOp, FloatPredicate, Function, IntPredicate, Intrinsic, Module, Op, Operands, Result,
    Rewrite, Step, Traits, Type, Types, Value, bail,
};

use crate::joins::split_wide_joins;
use crate::layout::{Layout, is_arithmetic};
use crate::pairs::Pairs;
use crate::positions::Positions;

/// Whether an instruction can keep its vectors.
pub(crate) fn has_legal_vectors(func: &Function, inst: Value) -> bool {
    let takes_bools = match func.op(inst) {
        Op::Binary(op) => matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor),
        // Runtimes call their library to convert vectors, and few have it for `half`. Conversions between floats wait
        // for `legalize`, since they may be part of a load or a store.
        Op::Cast(CastOp::FpToSi | CastOp::FpToUi | CastOp::SiToFp | CastOp::UiToFp) if involves_half(func, inst) => {
            return false;
        }
        Op::Cast(op) => matches!(op, CastOp::ZExt | CastOp::SExt),
        Op::ICmp(_) => func.ty(func.arg(inst, 0)).bits() != 1,
        Op::Intrinsic(_) if func.ty(inst).scalar() == Type::Half => return false,
        // OpenCL's non-uniform shuffles take only scalars.
        Op::Intrinsic(Intrinsic::GroupRead) if !crate::emit::is_uniform_group_operation(func, inst) => return false,
        Op::Load(_) | Op::Store(_) | Op::Intrinsic(_) => false,
        Op::Gep(_) => return false,
        _ => true,
    };
    let is_legal = |&value: &Value| match func.ty(value) {
        ty @ Type::Vector(..) => is_arithmetic(ty) && (takes_bools || ty.bits() != 1),
        ty => !ty.is_int() || is_arithmetic(ty),
    };
    is_legal(&inst) && func.args(inst).iter().all(is_legal)
}

fn involves_half(func: &Function, cast: Value) -> bool {
    [cast, func.arg(cast, 0)].iter().any(|&value| func.ty(value).scalar() == Type::Half)
}

pub(crate) fn legalize(module: &mut Module) -> Result {
    let mut layout = Layout::default();
    module.try_edit_all(|func, module| {
        split_wide_joins(func);
        let (pairs, positions) = (Pairs::find(func), Positions::read(func, Type::Int(module.types.pointers().global)));
        let needs_facts = |inst| {
            may_miss_lane(func, inst, &KnownBits::default())
                || matches!(func.op(inst), Op::Binary(op) if op.is_integer_division())
        };
        let known = if func.all_insts().any(needs_facts) { KnownBits::new(func) } else { KnownBits::default() };
        func.try_rewrite(|builder, inst| match builder.op(inst) {
            Op::Cast(_) if pairs.partner(inst).is_some() => Ok(Rewrite::Keep),
            Op::Load(_) | Op::Store(_) | Op::Gep(_) | Op::Cast(CastOp::IntToPtr) => {
                legalize_memory(builder, inst, &mut layout, &module.types)
            }
            Op::Binary(op) if op.is_integer_division() => {
                guard_divisor(builder, inst, &known);
                Ok(Rewrite::Keep)
            }
            Op::Intrinsic(Intrinsic::MemCopy) if builder.as_bits(builder.arg(inst, 2)) == Some(0) => {
                Ok(Rewrite::Remove)
            }
            _ if may_miss_lane(builder, inst, &known) => {
                bound_lane(builder, inst);
                Ok(Rewrite::Keep)
            }
            _ => Ok(positions.replacement(builder, inst).or_else(|| legalize_value(builder, inst)).into()),
        })?;
        func.sort_blocks();
        Ok(())
    })
}

/// Whether an instruction chooses a lane that its vector may not have.
fn may_miss_lane(func: &Function, inst: Value, known: &KnownBits) -> bool {
    let (Op::ExtractElement | Op::InsertElement, &[vector, .., index]) = (func.op(inst), func.args(inst)) else {
        return false;
    };
    func.as_bits(index).unwrap_or_else(|| known.of(index).max()) >= func.ty(vector).lanes().into()
}

/// In the IR such a choice only loses its result, so it may have been moved out of the branch that guarded it. In
/// SPIR-V all behaviour would be undefined.
fn bound_lane(builder: &mut Builder<'_>, inst: Value) {
    let (position, lanes) = (builder.args(inst).len() - 1, builder.ty(builder.arg(inst, 0)).lanes());
    let index = builder.arg(inst, position);
    let last = builder.int_like(index, i64::from(lanes) - 1);
    builder.args_mut(inst)[position] = if lanes.is_power_of_two() {
        builder.binary(BinaryOp::And, index, last)
    } else {
        builder.intrinsic(Intrinsic::UMin, &[index, last])
    };
}

/// OpenCL C gives some value for a division by zero, or of the least integer by -1. In SPIR-V all behaviour would be
/// undefined, so those divide by 1.
fn guard_divisor(builder: &mut Builder<'_>, inst: Value, known: &KnownBits) {
    let [dividend, divisor] = builder.operands(inst);
    let is_signed = matches!(builder.op(inst), Op::Binary(BinaryOp::SDiv | BinaryOp::SRem));
    let is_safe_constant =
        |value: Value| builder.as_int(value).is_some_and(|number| number != 0 && (number != -1 || !is_signed));
    let is_safe_vector =
        builder.op(divisor) == Op::ConstAggregate && builder.args(divisor).iter().all(|&lane| is_safe_constant(lane));
    if is_safe_constant(divisor) || is_safe_vector {
        return;
    }
    let ty = builder.ty(inst);
    let is_known_positive = |value: Value| !ty.is_vector() && known.of(value).is_non_negative();
    let may_overflow = is_signed && !is_known_positive(dividend) && !is_known_positive(divisor);
    let mut is_undefined = builder.icmp_imm(IntPredicate::Eq, divisor, 0);
    if may_overflow {
        let is_least = builder.icmp_imm(IntPredicate::Eq, dividend, i64::MIN >> (64 - ty.bits()));
        let is_minus_one = builder.icmp_imm(IntPredicate::Eq, divisor, -1);
        let overflows = builder.binary(BinaryOp::And, is_least, is_minus_one);
        is_undefined = builder.binary(BinaryOp::Or, is_undefined, overflows);
    }
    let one = builder.int(ty, 1);
    builder.args_mut(inst)[1] = builder.select(is_undefined, one, divisor);
}

fn legalize_value(builder: &mut Builder<'_>, inst: Value) -> Option<Value> {
    let (ty, &first) = (builder.ty(inst), builder.args(inst).first()?);
    let from = builder.ty(first);
    Some(match builder.op(inst) {
        Op::Freeze if builder.op(first) == Op::Undef => builder.zero(ty),
        Op::Freeze => first,
        Op::Cast(CastOp::Bitcast) if from == ty => first,
        Op::FCmp(FloatPredicate::False) => builder.constant(ty, 0),
        Op::FCmp(FloatPredicate::True) => builder.constant(ty, 1),
        // Runtimes call their library for these, and few have it for `half`.
        Op::FCmp(predicate @ (FloatPredicate::Ord | FloatPredicate::Uno)) if from.scalar() == Type::Half => {
            let (test, join) = match predicate {
                FloatPredicate::Ord => (FloatPredicate::Oeq, BinaryOp::And),
                _ => (FloatPredicate::Une, BinaryOp::Or),
            };
            let (second, left) = (builder.arg(inst, 1), builder.fcmp(test, first, first));
            if second == first {
                return Some(left);
            }
            let right = builder.fcmp(test, second, second);
            builder.binary(join, left, right)
        }
        Op::Cast(op) if from.scalar() == Type::BOOL => {
            let (one, zero) = (builder.int(ty, if op == CastOp::SExt { -1 } else { 1 }), builder.zero(ty));
            builder.select(first, one, zero)
        }
        Op::Cast(op @ (CastOp::FpExt | CastOp::FpTrunc)) if ty.is_vector() && involves_half(builder, inst) => {
            let convert = |index| {
                let lane = builder.lane(first, index);
                builder.cast(op, lane, ty.scalar())
            };
            let lanes: Operands = (0..ty.lanes()).map(convert).collect();
            builder.compose(ty, &lanes)
        }
        Op::Intrinsic(intrinsic) if ty == Type::Half && intrinsic.traits().contains(Traits::LANEWISE) => {
            let args: Operands =
                builder.copy_args(inst).into_iter().map(|arg| builder.cast(CastOp::FpExt, arg, Type::Float)).collect();
            let wide = builder.intrinsic(intrinsic, &args);
            builder.cast(CastOp::FpTrunc, wide, ty)
        }
        // Before 1.4 the condition has as many components as the result.
        Op::Select if ty.is_vector() && !from.is_vector() => {
            builder.args_mut(inst)[0] = builder.splat(first, ty.lanes());
            inst
        }
        _ => return None,
    })
}

fn legalize_memory(builder: &mut Builder<'_>, inst: Value, layout: &mut Layout, types: &Types) -> Result<Rewrite> {
    let op = builder.op(inst);
    let ty = if let Op::Gep(stepped) = op { stepped } else { builder.accessed_type(inst) };
    if layout.is_native(ty, types) {
        return Ok(Rewrite::Keep);
    }
    if let Op::Gep(_) = op {
        return Ok(Rewrite::Replace(step_in_bytes(builder, inst, types)));
    }
    if !layout.is_native(ty.scalar(), types) {
        if ty.address_space().is_some() {
            bail!(builder.blame(inst), "this pointer has 32 bits, but SPIR-V gives all of a module's pointers 64");
        }
        bail!(builder.blame(inst), "SPIR-V cannot keep a value of this type in memory");
    }
    let pointer = builder.accessed_pointer(inst).expect("only loads and stores are left");
    let lane_at = |builder: &mut Builder<'_>, access: Access, lane: u16| {
        let offset = types.member(ty, lane.into()).1;
        (builder.offset(pointer, offset as i64, types), access.at_offset(offset))
    };
    Ok(match op {
        Op::Load(access) => {
            let load = |lane| {
                let (address, access) = lane_at(builder, access, lane);
                builder.load(ty.scalar(), address, access)
            };
            let lanes: Operands = (0..ty.lanes()).map(load).collect();
            Rewrite::Replace(builder.compose(ty, &lanes))
        }
        Op::Store(access) => {
            for lane in 0..ty.lanes() {
                let (address, access) = lane_at(builder, access, lane);
                let value = builder.lane(builder.arg(inst, 0), lane);
                builder.store(value, address, access);
            }
            Rewrite::Remove
        }
        _ => Rewrite::Keep,
    })
}

fn step_in_bytes(builder: &mut Builder<'_>, gep: Value, types: &Types) -> Value {
    let (mut pointer, flags) = (builder.arg(gep, 0), builder.flags(gep));
    let (ty, size_type) = (builder.ty(gep), Type::Int(types.pointers().global));
    let steps: Vec<Step> = builder.gep_steps(gep, types).collect();
    for step in steps.into_iter().filter(|&step| step != Step::Bytes(0)) {
        let bytes = match step {
            Step::Bytes(bytes) => builder.int(size_type, bytes),
            Step::Scaled(index, stride) => {
                let index = builder.resize(index, size_type, true);
                builder.binary_imm(BinaryOp::Mul, index, stride as i64)
            }
        };
        pointer = builder.push_with_flags(Op::Gep(Type::I8), ty, &[pointer, bytes], flags);
    }
    pointer
}
