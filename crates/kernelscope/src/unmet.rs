//! Tells the user what the source asks for and does not get, where that depends on the flags or the target.

use ir::{Diagnostic, Func, Intrinsic, Module, Op, Result, Scope, Severity, Symbol, bail};

use crate::Options;

/// Applies `-w`, `-Werror` and `-Wno-ignored-attributes`, which may turn warnings into errors.
pub(crate) fn graded(warnings: Vec<Diagnostic>, options: &Options) -> Vec<Diagnostic> {
    let Some(severity) = options.opencl.severity_of("ignored-attributes") else { return Vec::new() };
    warnings.into_iter().map(|warning| Diagnostic { severity, ..warning }).collect()
}

/// [`graded`] for a back end, which has one error or none.
pub(crate) fn graded_or_error(warnings: Vec<Diagnostic>, options: &Options) -> Result<Vec<Diagnostic>> {
    let mut graded = graded(warnings, options);
    match graded.iter().position(|diagnostic| diagnostic.severity == Severity::Error) {
        Some(index) => Err(graded.swap_remove(index)),
        None => Ok(graded),
    }
}

/// All functions are optimised alike.
pub(crate) fn optnone(module: &Module, options: &Options) -> Option<Diagnostic> {
    let (_, func) = module.definitions().find(|(_, func)| options.optimize && func.attributes.refuses_optimization)?;
    Some(Diagnostic::warning(func.span, "the attribute 'optnone' is ignored; use -O0 to leave the code as it is"))
}

/// Checks each kernel's required sub-group size against those that `target` can promise. A size that is not met is an
/// error where the kernel could tell, and otherwise a warning.
pub(crate) fn sub_group_sizes(module: &Module, target: &str, is_met: &dyn Fn(u32) -> bool) -> Result<Vec<Diagnostic>> {
    let mut warnings = Vec::new();
    for (id, kernel) in module.kernels() {
        let Some(size) = kernel.attributes.required_sub_group_size.filter(|&size| !is_met(size)) else { continue };
        let problem =
            format!("'intel_reqd_sub_group_size' asks for sub-groups of {size}, which {target} cannot promise");
        if uses_sub_groups(module, id) {
            bail!(kernel.span, "{problem}");
        }
        warnings.push(Diagnostic::warning(kernel.span, format!("{problem}; the kernel does not depend on it")));
    }
    Ok(warnings)
}

fn uses_sub_groups(module: &Module, kernel: Func) -> bool {
    let (functions, _) = module.reachable_from([Symbol::Function(kernel)]);
    functions.iter().map(|id| &module.functions[id]).any(|func| {
        // Such a call is one of the target's own intrinsics, which may work across lanes.
        let is_intrinsic = !func.has_body() && func.name.starts_with("llvm.");
        is_intrinsic
            || func.all_insts().any(|inst| match func.op(inst) {
                Op::Intrinsic(Intrinsic::Barrier | Intrinsic::GroupFold | Intrinsic::GroupRead) => {
                    func.constant_arg(inst, 0) == Scope::SubGroup as u64
                }
                Op::Intrinsic(Intrinsic::ReadFirst | Intrinsic::Ballot) => true,
                Op::Intrinsic(other) => (Intrinsic::SubGroupLocalId..=Intrinsic::SubGroupCount).contains(&other),
                _ => false,
            })
    })
}
