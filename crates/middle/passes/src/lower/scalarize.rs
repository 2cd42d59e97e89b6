//! Does vector operations lane by lane.
//!
//! Afterwards vectors come only from parameters, calls, inline assembly, intrinsics that are not lanewise,
//! loads and `Compose`. They go only to those, to stores and returns, and to `ExtractElement` with a constant
//! index. Loads and stores of vectors that remain have several lanes of 8, 16, 32 or 64 bits.

use ir::{
    Builder, CastOp, Function, IntPredicate, Intrinsic, Module, Op, Operands, Result, Rewrite, Traits, Type, Types,
    Value,
};

use crate::util::{extract_bits, join_bits, regroup, split_phis};

/// `keep` holds back the instructions that the target has for vectors.
pub fn scalarize(module: &mut Module, keep: fn(&Function, Value) -> bool) -> Result {
    module.try_edit_all(|func, module| {
        let has_vector = |func: &Function, inst: Value| {
            func.ty(inst).is_vector() || func.args(inst).iter().any(|&arg| func.ty(arg).is_vector())
        };
        if !func.all_insts().any(|inst| has_vector(func, inst)) {
            return Ok(());
        }
        split_phis(
            func,
            &|func, phi| func.ty(phi).is_vector() && !keep(func, phi),
            &mut lanes_of,
            &mut |builder, ty, lanes| builder.compose(ty, lanes),
        );
        func.rewrite(|builder, inst| match builder.op(inst) {
            Op::ExtractElement if builder.as_bits(builder.arg(inst, 1)).is_some() => constant_extract(builder, inst),
            _ if has_vector(builder, inst) && !keep(builder, inst) => lower(builder, inst, &module.types),
            _ => Rewrite::Keep,
        });
        crate::improve::dce(func, module);
        Ok(())
    })
}

fn lanes_of(builder: &mut Builder<'_>, value: Value) -> Operands {
    (0..builder.ty(value).lanes()).map(|lane| builder.lane(value, lane)).collect()
}

fn constant_extract(builder: &mut Builder<'_>, inst: Value) -> Rewrite {
    let (vector, index, ty) = (builder.arg(inst, 0), builder.constant_arg(inst, 1), builder.ty(inst));
    match builder.op(vector) {
        _ if index >= builder.ty(vector).lanes().into() => Rewrite::Replace(builder.undef(ty)),
        op if op == Op::Compose || op.is_constant() => Rewrite::Replace(builder.lane(vector, index as u16)),
        _ => Rewrite::Keep,
    }
}

fn is_lanewise(op: Op) -> bool {
    match op {
        Op::Intrinsic(Intrinsic::GroupFold | Intrinsic::GroupRead | Intrinsic::ReadFirst) => true,
        Op::Intrinsic(intrinsic) => intrinsic.traits().contains(Traits::LANEWISE),
        _ => matches!(
            op,
            Op::Binary(_) | Op::FNeg | Op::ICmp(_) | Op::FCmp(_) | Op::Cast(_) | Op::Select | Op::Freeze | Op::Gep(_)
        ),
    }
}

fn lower(builder: &mut Builder<'_>, inst: Value, types: &Types) -> Rewrite {
    let (op, ty, args) = (builder.op(inst), builder.ty(inst), builder.copy_args(inst));
    let lanes: Operands = match op {
        Op::Load(_) | Op::Store(_) => return lower_access(builder, inst, types),
        Op::Cast(CastOp::Bitcast) if builder.ty(args[0]).lanes() != ty.lanes() => {
            let parts = lanes_of(builder, args[0]);
            regroup(builder, &parts, ty.scalar(), types)
        }
        Op::ExtractElement => {
            let lanes = lanes_of(builder, args[0]);
            let chosen = (1..)
                .zip(&lanes[1..])
                .fold(lanes[0], |rest, (lane, &value)| choose(builder, args[1], lane, value, rest));
            return Rewrite::Replace(chosen);
        }
        Op::InsertElement => {
            let old = lanes_of(builder, args[0]);
            (0..).zip(old).map(|(lane, old)| choose(builder, args[2], lane, args[1], old)).collect()
        }
        Op::ShuffleVector => {
            let (mask, count): (Vec<_>, _) =
                (builder.shuffle_mask(inst).collect(), u32::from(builder.ty(args[0]).lanes()));
            let lane = |choice: Option<u32>| match choice {
                Some(lane) => builder.lane(args[(lane / count) as usize], (lane % count) as u16),
                None => builder.undef(ty.scalar()),
            };
            mask.into_iter().map(lane).collect()
        }
        _ if is_lanewise(op) => (0..ty.lanes()).map(|lane| one_lane(builder, inst, lane)).collect(),
        _ => return Rewrite::Keep,
    };
    Rewrite::Replace(if ty.is_vector() { builder.compose(ty, &lanes) } else { lanes[0] })
}

fn one_lane(builder: &mut Builder<'_>, inst: Value, lane: u16) -> Value {
    let args: Operands = builder.copy_args(inst).into_iter().map(|arg| builder.lane(arg, lane)).collect();
    let (op, ty) = (builder.op(inst), builder.ty(inst).scalar());
    if let Op::Cast(cast) = op {
        return builder.cast(cast, args[0], ty);
    }
    let scalar = builder.push_with_flags(op, ty, &args, builder.flags(inst));
    let name = builder.name_of(inst).cloned();
    builder.set_name(scalar, name);
    scalar
}

/// `index == lane ? hit : miss`
fn choose(builder: &mut Builder<'_>, index: Value, lane: u64, hit: Value, miss: Value) -> Value {
    match builder.as_bits(index) {
        Some(known) if known == lane => hit,
        None if lane <= ir::bit_mask(builder.ty(index).bits()) => {
            let is_hit = builder.icmp_imm(IntPredicate::Eq, index, lane as i64);
            builder.select(is_hit, hit, miss)
        }
        _ => miss,
    }
}

fn lower_access(builder: &mut Builder<'_>, inst: Value, types: &Types) -> Rewrite {
    let (Op::Load(access) | Op::Store(access), Some(pointer)) = (builder.op(inst), builder.accessed_pointer(inst))
    else {
        return Rewrite::Keep;
    };
    let ty = builder.accessed_type(inst);
    let (lane, width) = (ty.scalar(), types.scalar_bits(ty));
    let has_byte_lanes = u64::from(width) == 8 * types.size(lane);
    if ty.lanes() > 1 && matches!(ty.bits(), 8 | 16 | 32 | 64) {
        return Rewrite::Keep;
    }
    let packed = Type::Int((width * u32::from(ty.lanes())).min(u16::MAX.into()) as u16);
    let place = |builder: &mut Builder<'_>, index: u64| {
        let offset = types.member(ty, index).1;
        (builder.offset(pointer, offset as i64, types), access.at_offset(offset))
    };
    if let Op::Store(_) = builder.op(inst) {
        let lanes = lanes_of(builder, builder.arg(inst, 0));
        let parts =
            if has_byte_lanes { lanes } else { Operands::from_elem(join_bits(builder, &lanes, packed, types), 1) };
        for (index, part) in (0..).zip(parts) {
            let (pointer, access) = place(builder, index);
            builder.store(part, pointer, access);
        }
        return Rewrite::Remove;
    }
    let bits = (!has_byte_lanes).then(|| builder.load(packed, pointer, access));
    let load_lane = |index: u32| match bits {
        Some(bits) => extract_bits(builder, bits, index * width, lane, types),
        None => {
            let (pointer, access) = place(builder, index.into());
            builder.load(lane, pointer, access)
        }
    };
    let lanes: Operands = (0..ty.lanes().into()).map(load_lane).collect();
    Rewrite::Replace(builder.compose(ty, &lanes))
}
