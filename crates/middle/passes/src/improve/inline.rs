//! Inlining, from the top down: only functions that will be kept get copies of their callees, so a long
//! chain of calls costs no more than its length. Recursive functions are never inlined.

use ir::{
    AddressSpace, Block, Builder, EntitySet, Func, Function, Intrinsic, Linkage, Module, Op, Operands, Result,
    SecondaryMap, Span, Symbol, Type, Types, Value, bail,
};

/// The most values that a function may grow to.
const MAX_VALUES: usize = 1_000_000;

/// Fails, leaving a valid module with some calls in it, if a function would pass the growth limit.
pub fn inline_where(module: &mut Module, wanted: &dyn Fn(&Function) -> bool) -> Result {
    let recursive = recursive_functions(module);
    let mut inlined = EntitySet::new();
    let candidates =
        module.definitions().filter(|&(id, callee)| !recursive.contains(id) && !callee.attributes.variadic);
    inlined.extend(candidates.filter(|(_, callee)| wanted(callee)).map(|(id, _)| id));
    let is_kept =
        |id: Func, func: &Function| func.linkage != Linkage::Internal || func.is_entry_point() || !inlined.contains(id);
    let kept: Vec<Func> = module.definitions().filter(|&(id, func)| is_kept(id, func)).map(|(id, _)| id).collect();
    let outcomes: Vec<Result> =
        kept.into_iter().map(|id| module.edit(id, |func, module| inline_into(func, module, &inlined))).collect();
    outcomes.into_iter().collect()
}

fn inline_into(func: &mut Function, module: &Module, inlined: &EntitySet<Func>) -> Result {
    let callee_of = |func: &Function, inst| {
        if let Op::Call(id) = func.op(inst) { inlined.contains(id).then_some(id) } else { None }
    };
    if func.all_insts().all(|inst| callee_of(func, inst).is_none()) {
        return Ok(());
    }
    let mut position = 0;
    while let Some(&block) = func.layout.get(position).filter(|_| func.value_count() <= MAX_VALUES) {
        position += 1;
        let insts = std::mem::take(&mut func.blocks[block].insts);
        let mut builder = Builder::new(func, block, Span::NONE);
        for inst in insts {
            let Some(callee) = callee_of(&builder, inst).filter(|_| builder.value_count() <= MAX_VALUES) else {
                builder.place(inst);
                continue;
            };
            builder.resolve_args(inst);
            builder.span = builder.span_of(inst);
            let args = builder.copy_args(inst);
            if let Some(result) = inline_call(&mut builder, &module.functions[callee], &args, &module.types) {
                builder.replace(inst, result);
            }
        }
        let last = builder.block;
        if last != block {
            func.inherit_successors(block, last);
        }
    }
    func.commit();
    func.sort_blocks();
    hoist_allocas(func);
    if let Some(call) = func.all_insts().find(|&inst| callee_of(func, inst).is_some()) {
        bail!(func.blame(call), "inlining makes '{}' too large: over {MAX_VALUES} values", func.name);
    }
    Ok(())
}

fn hoist_allocas(func: &mut Function) {
    let is_alloca = |func: &Function, inst| matches!(func.op(inst), Op::Alloca(..));
    let (allocas, entry): (Vec<Value>, _) =
        (func.all_insts().filter(|&inst| is_alloca(func, inst)).collect(), func.entry());
    func.retain_insts(|func, inst| !is_alloca(func, inst));
    func.blocks[entry].insts.splice(..0, allocas);
}

/// Builds a copy of the callee's body, and leaves the builder where it returns. Gives its result, if any.
/// A callee with no span, such as the library's, takes that of the call throughout.
pub fn inline_call(builder: &mut Builder<'_>, callee: &Function, args: &[Value], types: &Types) -> Option<Value> {
    let call_span = builder.span;
    let mut values: SecondaryMap<Value, Option<Value>> = SecondaryMap::new();
    for (param, &arg) in callee.params.iter().zip(args) {
        values[param.value] =
            Some(param.by_value.map_or(arg, |ty| copy_argument(builder, arg, ty, param.align, types)));
    }
    // Calls go in blocks of their own, where the inliner will come to them.
    let is_straight = callee.is_single_block()
        && callee.all_insts().all(|inst| !matches!(callee.op(inst), Op::Call(_) | Op::Unreachable));
    let mut blocks: SecondaryMap<Block, Option<Block>> = SecondaryMap::new();
    for &block in &callee.layout {
        let copy = if is_straight { builder.block } else { builder.add_block(callee.blocks[block].name.clone()) };
        builder.blocks[copy].unroll = builder.blocks[copy].unroll.or(callee.blocks[block].unroll);
        blocks[block] = Some(copy);
    }
    let copy_of = |block: Block| blocks[block].expect("every block has a copy");
    let after = (!is_straight).then(|| {
        builder.jump(copy_of(callee.entry()));
        builder.add_block(None)
    });

    let (mut copies, mut returns) = (Vec::new(), Vec::new());
    for &block in &callee.layout {
        builder.block = copy_of(block);
        for &inst in callee.insts(block) {
            builder.span = if callee.span.is_none() { call_span } else { callee.span_of(inst).or(call_span) };
            if let Op::Return = callee.op(inst) {
                returns.extend(callee.args(inst).first().map(|&result| (builder.block, result)));
                after.map(|after| builder.jump(after));
                continue;
            }
            let mut copy = callee.copy_inst(inst);
            copy.span = builder.span;
            copy.targets.iter_mut().for_each(|target| *target = copy_of(*target));
            let copy = builder.create_copy(copy);
            builder.place(copy);
            values[inst] = Some(copy);
            copies.push(copy);
        }
    }
    let mut translate =
        |func: &mut Function, value: Value| *values[value].get_or_insert_with(|| func.import_constant(callee, value));
    for copy in copies {
        for index in 0..builder.args(copy).len() {
            let arg = builder.arg(copy, index);
            builder.args_mut(copy)[index] = translate(builder, arg);
        }
    }
    returns.iter_mut().for_each(|(_, result)| *result = translate(builder, *result));
    (builder.block, builder.span) = (after.unwrap_or(builder.block), call_span);
    match returns[..] {
        _ if callee.result == Type::Void => None,
        [] => Some(builder.undef(callee.result)),
        [(_, only)] => Some(only),
        _ => Some(builder.phi(callee.result, &returns)),
    }
}

fn copy_argument(
    builder: &mut Builder<'_>,
    original: Value,
    ty: Type,
    stated: Option<ir::Align>,
    types: &Types,
) -> Value {
    let align = stated.unwrap_or(types.align(ty));
    let copy = builder.push(Op::Alloca(ty, align.max(types.align(ty))), Type::Ptr(AddressSpace::Private), &[]);
    let bytes = builder.constant(types.index_type(AddressSpace::Private), types.size(ty));
    let operands = Operands::from([copy, original, bytes, builder.constant(Type::I32, align.bytes())]);
    builder.push(Op::Intrinsic(Intrinsic::MemCopy), Type::Void, &operands);
    builder.cast(ir::CastOp::AddrSpaceCast, copy, builder.ty(original))
}

/// The functions that lie on a cycle of calls.
fn recursive_functions(module: &Module) -> EntitySet<Func> {
    let mut callees: SecondaryMap<Func, Vec<Func>> = SecondaryMap::new();
    for (id, func) in module.definitions() {
        let mut symbols = Vec::new();
        func.collect_symbols(&mut symbols);
        callees[id].extend(
            symbols.iter().filter_map(|symbol| if let Symbol::Function(id) = symbol { Some(id) } else { None }),
        );
    }
    let nodes: Vec<Func> = module.functions.keys().collect();
    let mut recursive = EntitySet::new();
    recursive.extend(crate::util::cycles(&nodes, &|id| &callees[id]).into_iter().flatten());
    recursive
}
