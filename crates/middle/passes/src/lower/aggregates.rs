//! Takes arrays and structs apart where they are values.
//!
//! Afterwards they come only from parameters, calls, inline assembly, `Compose` and `ExtractValue`, and go only
//! to calls, returns, `Compose` and `ExtractValue`.

use ir::{Builder, EntitySet, Function, Module, Op, Operands, Result, Rewrite, Type, Types, Value, bail};

use crate::util::split_phis;

/// The most scalars and vectors that one value may hold.
const MAX_LEAVES: u64 = 1 << 16;

pub(crate) fn lower_aggregates(func: &mut Function, module: &Module) -> Result {
    let types = &module.types;
    let handled = |inst: Value| if let Op::Store(_) = func.op(inst) { func.accessed_type(inst) } else { func.ty(inst) };
    let mut aggregates = func.all_insts().filter(|&inst| handled(inst).is_aggregate()).peekable();
    if aggregates.peek().is_none() {
        return Ok(());
    }
    if let Some(huge) = aggregates.find(|&inst| leaf_count(handled(inst), types) > MAX_LEAVES) {
        bail!(func.blame(huge), "a value with over {MAX_LEAVES} members is not supported");
    }
    drop(aggregates);
    split_phis(
        func,
        &|func, phi| func.ty(phi).is_aggregate(),
        &mut |builder, value| leaves(builder, value, types).into_iter().map(|(leaf, _)| leaf).collect(),
        &mut |builder, ty, parts| {
            let mut parts = parts.iter().copied();
            assemble(builder, ty, 0, types, &mut |_, _, _| parts.next().expect("there is a phi for each leaf"))
        },
    );
    // A chain of inserts is built once, at its end. Its links are dead afterwards.
    let (use_counts, mut links) = (func.use_counts(), EntitySet::new());
    let is_insert = |&value: &Value| matches!(func.op(value), Op::InsertValue(_));
    let inserted_into = func.all_insts().filter(is_insert).map(|insert| func.arg(insert, 0));
    links.extend(inserted_into.filter(|whole| is_insert(whole) && use_counts[*whole] == 1));
    func.rewrite(|builder, inst| if links.contains(inst) { Rewrite::Keep } else { lower(builder, inst, types) });
    crate::improve::dce(func, module);
    Ok(())
}

fn leaf_count(ty: Type, types: &Types) -> u64 {
    match ty {
        Type::Array(array) => leaf_count(types.array_parts(array).0, types).saturating_mul(types.array_parts(array).1),
        // Stopping early keeps a struct of two of the same struct, and so on, from taking for ever.
        Type::Struct(id) => {
            let add = |sum: u64, &field: &Type| {
                Some(sum.saturating_add(leaf_count(field, types))).filter(|&sum| sum <= MAX_LEAVES)
            };
            types.struct_data(id).fields.iter().try_fold(1, add).unwrap_or(u64::MAX)
        }
        _ => 1,
    }
}

fn lower(builder: &mut Builder<'_>, inst: Value, types: &Types) -> Rewrite {
    let (ty, args) = (builder.ty(inst), builder.copy_args(inst));
    let new = match builder.op(inst) {
        Op::ExtractValue(index) if builder.op(args[0]) == Op::Compose || builder.op(args[0]).is_constant() => {
            builder.member(args[0], index.into(), types)
        }
        Op::Store(access) if builder.ty(args[0]).is_aggregate() => {
            for (leaf, offset) in leaves(builder, args[0], types) {
                let pointer = builder.offset(args[1], offset as i64, types);
                builder.store(leaf, pointer, access.at_offset(offset));
            }
            return Rewrite::Remove;
        }
        _ if !ty.is_aggregate() => return Rewrite::Keep,
        Op::Freeze => args[0],
        Op::InsertValue(_) => apply_inserts(builder, inst, types),
        Op::Load(access) => assemble(builder, ty, 0, types, &mut |builder, leaf, offset| {
            let pointer = builder.offset(args[0], offset as i64, types);
            builder.load(leaf, pointer, access.at_offset(offset))
        }),
        Op::Select => {
            let mut pairs = leaves(builder, args[1], types).into_iter().zip(leaves(builder, args[2], types));
            assemble(builder, ty, 0, types, &mut |builder, _, _| {
                let ((if_true, _), (if_false, _)) = pairs.next().expect("both arms have the result's type");
                builder.select(args[0], if_true, if_false)
            })
        }
        _ => return Rewrite::Keep,
    };
    Rewrite::Replace(new)
}

fn apply_inserts(builder: &mut Builder<'_>, last: Value, types: &Types) -> Value {
    let (ty, mut whole) = (builder.ty(last), last);
    let mut inserted = vec![None; types.member_count(ty) as usize];
    while let Op::InsertValue(index) = builder.op(whole) {
        inserted[index as usize].get_or_insert(builder.arg(whole, 1));
        whole = builder.arg(whole, 0);
    }
    let member = |(index, new): (u64, Option<Value>)| new.unwrap_or_else(|| builder.member(whole, index, types));
    let members: Operands = (0..).zip(inserted).map(member).collect();
    builder.compose(ty, &members)
}

/// The scalars and vectors in a value, with their byte offsets.
fn leaves(builder: &mut Builder<'_>, value: Value, types: &Types) -> Vec<(Value, u64)> {
    let (mut found, mut pending) = (Vec::new(), vec![(value, 0)]);
    while let Some((value, offset)) = pending.pop() {
        let ty = builder.ty(value);
        if !ty.is_aggregate() {
            found.push((value, offset));
            continue;
        }
        let members = (0..types.member_count(ty))
            .map(|index| (builder.member(value, index, types), offset + types.member(ty, index).1));
        pending.extend(members.collect::<Vec<_>>().into_iter().rev());
    }
    found
}

/// Builds a value from its leaves, which are asked for in order by type and offset.
fn assemble(
    builder: &mut Builder<'_>,
    ty: Type,
    offset: u64,
    types: &Types,
    leaf: &mut dyn FnMut(&mut Builder<'_>, Type, u64) -> Value,
) -> Value {
    if !ty.is_aggregate() {
        return leaf(builder, ty, offset);
    }
    let members = (0..types.member_count(ty)).map(|index| types.member(ty, index));
    let members: Operands = members.map(|(member, at)| assemble(builder, member, offset + at, types, leaf)).collect();
    builder.compose(ty, &members)
}
