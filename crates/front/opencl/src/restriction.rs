//! What OpenCL C forbids in a call of a builtin, though the types of the arguments fit.

use builtins::{Overload, ValueType};
use c_preprocess::report::Checked;
use c_preprocess::token::At;
use c_sema::{Checker, ExprId, Ty, reject};
use ir::{AddressSpace, ImageAccess};

// The values of `memory_order`.
const ACQUIRE: i64 = 2;
const RELEASE: i64 = 3;
const ACQ_REL: i64 = 4;

pub(crate) fn check_restrictions(
    checker: &mut Checker<'_, '_>,
    overload: &Overload,
    arguments: &[ExprId],
    at: At,
) -> Checked {
    let name = checker.spelling(at);
    for (&argument, _) in arguments.iter().zip(overload.writes()).filter(|&(_, is_written)| is_written) {
        let ty = checker.type_of(argument);
        if checker.pointee(ty).is_some_and(|pointee| pointee.is_const) {
            let message = format!("'{name}' writes through '{}', which discards qualifiers", checker.spell(ty));
            checker.warn("incompatible-pointer-types-discards-qualifiers", checker.at(argument), message);
        }
    }
    match overload.params[..] {
        [ValueType::Image(image), ValueType::Sampler, ..] if image.access == ImageAccess::ReadWrite => {
            reject!(checker, at, "a 'read_write' image can only be read without a sampler")
        }
        [ValueType::Pointer { .. }, ..] if name.starts_with("atom") => check_atomic(checker, arguments, at),
        [_, _] if name == "wait_group_events" => check_event_list(checker, arguments[1]),
        _ => Ok(()),
    }
}

fn check_atomic(checker: &mut Checker<'_, '_>, arguments: &[ExprId], at: At) -> Checked {
    let name = checker.spelling(at);
    let ty = checker.type_of(arguments[0]);
    // C11's functions take a generic pointer, and so any object of an atomic type.
    let object = checker.pointee(ty);
    if object.is_some_and(|object| object.space == Some(AddressSpace::Private) && !object.is_atomic) {
        reject!(checker, at, "'{name}' needs a pointer to global or local memory, not '{}'", checker.spell(ty));
    }
    let stem = name.trim_end_matches("_explicit");
    let operands = match stem {
        "atomic_load" | "atomic_flag_clear" | "atomic_flag_test_and_set" => 1,
        _ if stem.contains("cmpxchg") || stem.contains("compare") => 3,
        _ => 2,
    };
    if (arguments.len() > operands) != (stem != name) {
        reject!(checker, at, "'{stem}_explicit' takes a memory order, and '{stem}' takes none");
    }
    let (index, forbidden) = match stem {
        "atomic_load" => (operands, RELEASE),
        "atomic_store" | "atomic_flag_clear" => (operands, ACQUIRE),
        // The second order is that of a failure.
        "atomic_compare_exchange_strong" | "atomic_compare_exchange_weak" => (operands + 1, RELEASE),
        _ => return Ok(()),
    };
    let is_invalid =
        |order: &&ExprId| checker.known_integer(**order).is_some_and(|it| it == forbidden || it == ACQ_REL);
    if let Some(&order) = arguments.get(index).filter(is_invalid) {
        let (access, verb) = if forbidden == RELEASE { ("reads", "release") } else { ("writes", "acquire") };
        let message = format!("invalid memory order: an atomic that only {access} cannot {verb}");
        checker.warn("atomic-memory-ordering", checker.at(order), message);
    }
    Ok(())
}

fn check_event_list(checker: &mut Checker<'_, '_>, list: ExprId) -> Checked {
    let ty = checker.type_of(list);
    if !checker.is_null(list) && checker.pointee(ty).is_none_or(|pointee| pointee.ty != Ty::Event) {
        reject!(
            checker,
            checker.at(list),
            "'wait_group_events' needs a pointer to 'event_t', not '{}'",
            checker.spell(ty)
        );
    }
    Ok(())
}
