//! SPIR-V's built-in variables, which LLVM IR reads from `__spirv_BuiltIn*` globals or calls as functions.
//!
//! A load of part of such a global reads from a private copy, which SROA then takes apart.

use ir::Intrinsic::*;
use ir::{
    Access, Builder, CastOp, Flags, Function, Global, GlobalData, Initializer, Module, Op, Operands, Type, Value,
};

use super::formula::{Formula, formulas};
use crate::lower::Lowering::*;
use crate::lower::{group, work_item};

pub(super) static VARIABLES: &[Formula] = formulas! {
    "GlobalInvocationId"                       "i:i" Position(GlobalId);
    "LocalInvocationId"                        "i:i" Position(LocalId);
    "WorkgroupId"                              "i:i" Position(GroupId);
    "GlobalSize"                               "i:i" Position(GlobalSize);
    "WorkgroupSize"                            "i:i" Position(LocalSize);
    "EnqueuedWorkgroupSize"                    "i:i" Position(EnqueuedLocalSize);
    "NumWorkgroups"                            "i:i" Position(GroupCount);
    "GlobalOffset"                             "i:i" Position(GlobalOffset);
    "WorkDim"                                  "i:"  Direct(Dimensions);
    "GlobalLinearId"                           "i:"  General(work_item::global_linear_id);
    "LocalInvocationIndex"                     "i:"  General(|call| work_item::local_linear_id(call.emitter, call.result));
    "SubgroupLocalInvocationId"                "i:"  Direct(SubGroupLocalId);
    "SubgroupId"                               "i:"  Direct(SubGroupId);
    "SubgroupSize"                             "i:"  Direct(SubGroupSize);
    "SubgroupMaxSize"                          "i:"  Direct(SubGroupMaxSize);
    "NumSubgroups"                             "i:"  Direct(SubGroupCount);
    "NumEnqueuedSubgroups"                     "i:"  Direct(EnqueuedSubGroupCount);
    "SubgroupEqMask"                           "B:"  General(|call| group::Items::Own.mask(call.emitter));
    "SubgroupLtMask"                           "B:"  General(|call| group::Items::BelowOwn.mask(call.emitter));
    "SubgroupLeMask"                           "B:"  General(|call| group::Items::UpToOwn.mask(call.emitter));
    "SubgroupGtMask"                           "B:"  General(|call| group::Items::AboveOwn.mask(call.emitter));
    "SubgroupGeMask"                           "B:"  General(|call| group::Items::FromOwn.mask(call.emitter));
};

pub(super) fn function_named(name: &str) -> Option<&'static Formula> {
    let name = name.strip_prefix("BuiltIn").unwrap_or(name).trim_end_matches("KHR");
    VARIABLES.iter().find(|formula| formula.name == name)
}

pub(super) fn formula_of(global: &GlobalData) -> Option<&'static Formula> {
    function_named(global.name.strip_prefix("__spirv_BuiltIn")?).filter(|_| global.initializer == Initializer::Imported)
}

/// Replaces the loads of such globals, and says whether the module has any.
pub(super) fn resolve(module: &mut Module) -> bool {
    let has_any = module.globals.values().any(|global| formula_of(global).is_some());
    for id in module.functions.keys() {
        if has_any && module.functions[id].has_body() {
            module.edit(id, |func, module| func.rewrite(|builder, inst| load(builder, inst, module).into()));
            remove_unused_addresses(&mut module.functions[id]);
        }
    }
    has_any
}

/// The global that a pointer leads into, and the steps from it, last first.
fn trace(func: &Function, mut pointer: Value) -> Option<(Global, Operands)> {
    let mut steps = Operands::new();
    loop {
        match func.op(pointer) {
            Op::Global(global) => return Some((global, steps)),
            Op::Gep(_) if steps.len() < 8 => steps.push(pointer),
            Op::Cast(CastOp::AddrSpaceCast | CastOp::Bitcast) => {}
            _ => return None,
        }
        pointer = func.arg(pointer, 0);
    }
}

fn load(builder: &mut Builder<'_>, inst: Value, module: &Module) -> Option<Value> {
    let Op::Load(access) = builder.op(inst) else { return None };
    let (global, steps) = trace(builder, builder.arg(inst, 0))?;
    let data = &module.globals[global];
    let whole = value(builder, formula_of(data)?, data.ty, module)?;
    if steps.is_empty() && builder.ty(inst) == data.ty {
        return Some(whole);
    }
    let align = module.types.align(data.ty);
    let mut address = builder.alloca(data.ty, align);
    builder.store(whole, address, Access::plain(align));
    for &step in steps.iter().rev() {
        let mut args = builder.copy_args(step);
        args[0] = address;
        address = builder.push(builder.op(step), builder.ty(address), &args);
    }
    Some(builder.load(builder.ty(inst), address, Access::plain(access.align.min(align))))
}

fn value(builder: &mut Builder<'_>, formula: &Formula, ty: Type, module: &Module) -> Option<Value> {
    let mut lower = |axis: Option<u64>, ty| {
        let args: Operands = axis.map(|axis| builder.constant(Type::I32, axis)).into_iter().collect();
        formula.lower(builder, &args, ty, Flags::empty(), "", &module.types).flatten()
    };
    if formula.pattern != "i:i" {
        return lower(None, ty);
    }
    let axes = (0..3).map(|axis| lower(Some(axis), module.types.member(ty, 0).0));
    let axes: Operands = Some(axes).filter(|_| module.types.member_count(ty) == 3)?.collect::<Option<_>>()?;
    Some(builder.compose(ty, &axes))
}

/// Drops the casts of and steps into globals that nothing uses any more, so that the globals can go.
fn remove_unused_addresses(func: &mut Function) {
    loop {
        let (uses, mut has_removed) = (func.use_counts(), false);
        func.retain_insts(|func, inst| {
            let is_unused = uses[inst] == 0 && trace(func, inst).is_some();
            has_removed |= is_unused;
            !is_unused
        });
        if !has_removed {
            return;
        }
    }
}
