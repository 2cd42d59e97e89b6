//! Reductions, scans and broadcasts across a work-group, through local memory.
//!
//! Those of a sub-group are left to [`passes::expand_sub_groups`].

use builtins::{Scalar, Term};
use ir::{AddressSpace, Function, GlobalData, GroupOp, Initializer, Linkage, Module, Scope, Span, Type, Value};

use crate::{Missing, routine};

/// How many items' values the local memory holds at once.
const SLOTS: u64 = 256;

pub(crate) fn has_expansion(func: &Function, inst: Value) -> bool {
    func.constant_arg(inst, 0) == Scope::WorkGroup as u64 && matches!(func.ty(inst).bits(), 1 | 8 | 16 | 32 | 64)
}

pub(crate) fn expand<'e>(missing: &Missing<'_, 'e>, inst: Value, module: &mut Module) -> Term<'e> {
    let (emitter, ty) = (missing.emitter(), if missing.ty == Type::BOOL { Type::I32 } else { missing.ty });
    let scratch = emitter.term(scratch(&mut emitter.builder(), ty, module));
    let fold = passes::group_fold(&emitter.builder(), inst);
    let Some((_, operation, mode)) = fold else {
        let args = [scratch, missing.args[1].to(ty), missing.args[2].to(Type::I32)];
        return routine::inline("group_read", routine::scalar_of(ty), String::new(), &args, ty, module).to(missing.ty);
    };
    let is_unsigned = matches!(operation, GroupOp::UMin | GroupOp::UMax);
    let scalar = if is_unsigned { Scalar::integer(ty.bits(), false) } else { routine::scalar_of(ty) };
    let combination = match operation {
        GroupOp::Add => "a + b",
        GroupOp::Mul => "a * b",
        GroupOp::Min | GroupOp::UMin => "min(a, b)",
        GroupOp::Max | GroupOp::UMax => "max(a, b)",
        GroupOp::And => "a & b",
        GroupOp::Or => "a | b",
        GroupOp::Xor => "a ^ b",
    };
    let identity = emitter.term(passes::fold_identity(&mut emitter.builder(), operation, ty));
    let args = [scratch, missing.args[3].with_sign(!is_unsigned).to(ty), identity];
    let settings = format!("#define SLOTS {SLOTS}\n#define COMBINE(a, b) {combination}\n");
    routine::inline(&format!("group_{}", mode.keyword()), scalar, settings, &args, ty, module).to(missing.ty)
}

/// All operations on one type share their memory, since each ends with a barrier.
fn scratch(func: &mut Function, element: Type, module: &mut Module) -> Value {
    let data = GlobalData {
        name: format!("__group_scratch_{}", routine::scalar_of(element).name()).into(),
        ty: module.types.array(element, SLOTS),
        space: AddressSpace::Local,
        align: module.types.align(element),
        linkage: Linkage::Internal,
        is_constant: false,
        initializer: Initializer::Undef,
        span: Span::NONE,
    };
    func.global_address(routine::share_global(data, module), AddressSpace::Local)
}
