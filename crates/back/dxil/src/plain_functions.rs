//! A module with no kernel, as reduced test cases often are. Each function gets a compute shader that calls it.
//!
//! The shader's arguments are the function's, bound as a kernel's would be, and one more buffer takes the result.

use ir::{
    Access, AddressSpace, Builder, CastOp, Convention, Diagnostic, Func, Function, Linkage, Module, Op, Result, Symbol,
    Type, bail,
};
use passes::Driver;

use crate::{Options, Output, append_shaders, hlsl};

/// Each shader starts from a copy of the whole module.
const MAX_FUNCTIONS: usize = 32;

/// A function that cannot be a shader is valid for other targets, so it gets a warning and the others go on.
pub(crate) fn compile_each(module: &Module, options: &Options, driver: &mut Driver<'_>) -> Output {
    let mut output = Output::default();
    output.listing.set_kind(ir::listing::LineKind::Declaration);
    output
        .listing
        .push_str("; This source has no kernel, so each function that can be a compute shader is made one.\n");
    let exported = module.definitions().filter(|(_, func)| func.linkage != Linkage::Internal);
    for (index, (id, func)) in exported.enumerate() {
        if index == MAX_FUNCTIONS {
            let message = format!(
                "DXIL shows only {MAX_FUNCTIONS} functions of a source with no kernel; '{}' and those after it are left out",
                func.name
            );
            output.warnings.push(Diagnostic::warning(func.span, message));
            break;
        }
        let mut own = module.clone();
        own.retain_reachable([Symbol::Function(id)]);
        let compiled = add_entry(&mut own, &func.name).and_then(|()| append_shaders(own, options, driver, &mut output));
        if let Err(error) = compiled {
            let message = format!("'{}' is left out of the DXIL, since it cannot be a compute shader", func.name);
            output.warnings.push(Diagnostic::warning(func.span, message).with_note(error.span, error.message));
        }
    }
    output
}

/// Gives the module a kernel with the function's name.
fn add_entry(module: &mut Module, name: &str) -> Result {
    let has_own_bindings = module.functions.values().any(|func| func.name.starts_with(hlsl::PREFIX));
    let (id, _) = module.definitions().find(|(_, func)| &*func.name == name).expect("the root is kept");
    let func = &mut module.functions[id];
    if !has_own_bindings {
        let entry = calling_kernel(module, id)?;
        module.functions[id].name = format!("{name}.body").into();
        module.functions[id].linkage = Linkage::Internal;
        module.functions.push(entry);
    } else if func.params.is_empty() && func.result == Type::Void {
        // This is HLSL's entry point, whose attributes were cut off.
        func.convention = Convention::Kernel;
        func.attributes.set_string("hlsl.shader", "compute");
    } else {
        bail!(func.span, "it uses HLSL's intrinsics, and a shader from HLSL has no place for arguments or a result");
    }
    Ok(())
}

fn calling_kernel(module: &Module, callee: Func) -> Result<Function> {
    let func = &module.functions[callee];
    let mut kernel = Function::new(func.name.clone(), Type::Void);
    kernel.convention = Convention::Kernel;
    kernel.span = func.span;
    kernel.attributes.subnormals = func.attributes.subnormals;
    let entry = kernel.add_block(None);
    let mut builder = Builder::new(&mut kernel, entry, func.span);
    let mut args = Vec::new();
    for param in &func.params {
        let ty = func.ty(param.value);
        let passed = match ty {
            _ if param.by_value.is_some() => ty,
            Type::Ptr(AddressSpace::Private) => {
                bail!(func.span, "it takes a pointer to private memory, which no host can pass")
            }
            Type::Ptr(AddressSpace::Generic) => Type::Ptr(AddressSpace::Global),
            _ => ty,
        };
        let added = builder.add_param(passed);
        added.by_value = param.by_value;
        let value = added.value;
        builder.set_name(value, func.name_of(param.value).cloned());
        args.push(builder.cast(CastOp::AddrSpaceCast, value, ty));
    }
    let result = builder.push(Op::Call(callee), func.result, &args);
    if func.result != Type::Void {
        let buffer = builder.add_param(Type::Ptr(AddressSpace::Global)).value;
        builder.set_name(buffer, Some("result".into()));
        builder.store(result, buffer, Access::plain(module.types.align(func.result)));
    }
    builder.ret(None);
    Ok(kernel)
}
