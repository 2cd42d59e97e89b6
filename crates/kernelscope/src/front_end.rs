//! From text to IR.

use ir::{Diagnostic, Module, Result, Sources, Span, Symbol, bail};

use crate::{Includes, Language, Options, unmet};

/// Far above any real kernel, and low enough for 32-bit offsets and a browser's memory.
const MAX_SOURCE_BYTES: usize = 32 << 20;

/// Reads the first of the sources. The module is as written: calls to builtins are not yet resolved.
pub(crate) fn read(
    sources: &mut Sources,
    language: Language,
    options: &Options,
    includes: Includes<'_>,
) -> (Option<Module>, Vec<Diagnostic>) {
    let file = &sources.files()[0];
    let refusal = |message: &str| (None, vec![Diagnostic::error(Span::NONE, message)]);
    let (module, mut diagnostics) = match language {
        _ if file.text.len() > MAX_SOURCE_BYTES => refusal("the source is over 32 MiB"),
        Language::OpenCl => opencl::compile(sources, &options.opencl, includes),
        Language::LlvmIr => match llvm_text::parse(file, options.dialect) {
            Ok(parsed) => (Some(parsed.module), unmet::graded(parsed.warnings, options)),
            Err(error) => (None, vec![error]),
        },
        Language::Assembly => refusal("this is AMDGPU assembly, which can be run but not compiled"),
    };
    let optnone = module.as_ref().and_then(|module| unmet::optnone(module, options));
    diagnostics.extend(unmet::graded(optnone.into_iter().collect(), options));
    (module.filter(|_| !diagnostics.iter().any(Diagnostic::is_error)), diagnostics)
}

/// Leaves the module with only what is to be compiled.
pub(crate) fn prepare(module: &mut Module, language: Language, options: &Options) -> Result {
    for func in module.functions.values_mut().filter(|func| func.has_body()) {
        func.attributes.subnormals.flushes_float |= options.opencl.denormals_are_zero;
    }
    if language == Language::LlvmIr {
        builtins::resolve_calls(module)?;
    }
    let mut kernels: Vec<_> = module.kernels().map(|(id, _)| id).collect();
    if let Some(wanted) = &options.kernel {
        let names: Vec<&str> = kernels.iter().map(|&id| &*module.functions[id].name).collect();
        let Some(position) =
            names.iter().position(|name| name == wanted || *name == format!("__OpenCL_{wanted}_kernel"))
        else {
            bail!(
                Span::NONE,
                "there is no kernel '{wanted}'; the source has {}",
                if names.is_empty() { "none".into() } else { names.join(", ") }
            );
        };
        kernels = vec![kernels[position]];
    }
    // A program with kernels is whole: its other functions serve only them.
    if options.kernel.is_some() || (language == Language::OpenCl && !kernels.is_empty()) {
        for (_, func) in module.functions.iter_mut().filter(|(id, func)| func.has_body() && !kernels.contains(id)) {
            func.linkage = ir::Linkage::Internal;
            func.demote();
        }
        module.retain_reachable(kernels.into_iter().map(Symbol::Function));
    }
    if language == Language::LlvmIr { passes::check_repeated_allocas(module) } else { Ok(()) }
}
