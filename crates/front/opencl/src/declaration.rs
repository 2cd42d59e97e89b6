//! What OpenCL C allows in declarations: where variables live, where its opaque types may stand, and kernels.

use c_preprocess::report::Checked;
use c_preprocess::token::At;
use c_sema::{Checker, Qualified, Signature, Ty, TypeUse, reject};
use ir::AddressSpace;

use crate::Options;

pub(crate) fn variable_space(
    checker: &mut Checker<'_, '_>,
    options: &Options,
    ty: Qualified,
    is_static: bool,
    at: At,
) -> Checked<AddressSpace> {
    Ok(match (ty.space, is_static) {
        _ if matches!(ty.ty, Ty::Image(_)) => {
            reject!(checker, at, "type '{}' can only be used as a function parameter in OpenCL", checker.spell(ty))
        }
        (Some(AddressSpace::Global | AddressSpace::Local), _) if ty.ty == Ty::Sampler => {
            reject!(checker, at, "a sampler cannot be in the global or local address space")
        }
        _ if ty.ty == Ty::Event && (is_static || ty.space.is_some_and(|space| space != AddressSpace::Private)) => {
            reject!(checker, at, "an 'event_t' can only be a private variable of a function")
        }
        (_, true) if ty.ty == Ty::Sampler => AddressSpace::Constant,
        (Some(AddressSpace::Constant), _) => AddressSpace::Constant,
        (None | Some(AddressSpace::Global), true) if options.allows_additions() => AddressSpace::Global,
        (_, true) if options.allows_additions() => {
            reject!(checker, at, "a static or program scope variable must reside in global or constant address space")
        }
        (_, true) => reject!(checker, at, "a static or program scope variable must reside in constant address space"),
        (None | Some(AddressSpace::Private), _) => AddressSpace::Private,
        (Some(AddressSpace::Local), _) if checker.is_in_kernel() => AddressSpace::Local,
        (Some(AddressSpace::Local), _) => {
            reject!(checker, at, "non-kernel function variable cannot be declared in local address space")
        }
        _ => reject!(checker, at, "function scope variable cannot be declared in global or generic address space"),
    })
}

pub(crate) fn check_type_use(checker: &mut Checker<'_, '_>, ty: Qualified, usage: TypeUse, at: At) -> Checked {
    match (usage, ty.ty) {
        (TypeUse::Pointee, Ty::Image(_) | Ty::Sampler) => {
            reject!(checker, at, "pointer to type '{}' is invalid in OpenCL", checker.spell(ty))
        }
        (TypeUse::Element, Ty::Image(_) | Ty::Sampler) => {
            reject!(checker, at, "array of '{}' type is invalid in OpenCL", checker.spell(ty))
        }
        (TypeUse::Field, Ty::Image(_) | Ty::Sampler | Ty::Event) => {
            let ty = checker.spell(ty);
            reject!(checker, at, "the '{ty}' type cannot be used to declare a structure or union field")
        }
        _ => Ok(()),
    }
}

pub(crate) fn check_function(checker: &mut Checker<'_, '_>, signature: &Signature<'_>) -> Checked {
    let at = signature.at;
    if matches!(signature.result, Ty::Array(_) | Ty::Image(_) | Ty::Sampler) {
        reject!(checker, at, "a function cannot return '{}'", checker.spell(signature.result));
    }
    if signature.is_kernel {
        check_kernel(checker, signature);
    }
    if signature.result_space.is_some() {
        checker.error(at, "return type cannot be qualified with an address space".to_owned());
    }
    if checker.spelling(at) == "main" {
        checker.error(at, "a function cannot be called 'main' in OpenCL".to_owned());
    }
    Ok(())
}

/// None of these errors keeps the body from being checked.
fn check_kernel(checker: &mut Checker<'_, '_>, signature: &Signature<'_>) {
    if !matches!(signature.result, Ty::Void | Ty::Invalid) {
        checker.error(signature.at, "kernel must have void return type".to_owned());
    }
    if signature.is_static {
        checker.error(signature.at, "kernel functions cannot be declared static".to_owned());
    }
    for param in signature.params {
        let ty = param.ty.ty;
        let space = checker.pointee(ty).and_then(|pointee| pointee.space);
        if matches!(space, Some(AddressSpace::Private | AddressSpace::Generic)) {
            let allowed = "'__global', '__constant' or '__local'";
            let message = format!("pointer arguments to kernel functions must reside in {allowed} address space");
            checker.error(param.at, message);
        } else if matches!(ty, Ty::BOOL | Ty::Event) {
            let message = format!("'{}' cannot be used as the type of a kernel parameter", checker.spell(ty));
            checker.error(param.at, message);
        }
    }
}
