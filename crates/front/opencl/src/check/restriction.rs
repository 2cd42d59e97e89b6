//! What OpenCL C forbids in a call of a builtin, though the types of the arguments fit.

use builtins::{Overload, ValueType};
use ir::{AddressSpace, ImageAccess};

use crate::ast::ExprId;
use crate::parse::{Parser, reject};
use crate::types::Ty;
use c_preprocess::report::Checked;
use c_preprocess::token::At;

// The values of `memory_order`.
const ACQUIRE: i64 = 2;
const RELEASE: i64 = 3;
const ACQ_REL: i64 = 4;

impl Parser<'_, '_> {
    pub(super) fn check_restrictions(&mut self, overload: &Overload, arguments: &[ExprId], at: At) -> Checked {
        let name = self.spelling(at);
        for (&argument, _) in arguments.iter().zip(overload.writes()).filter(|&(_, is_written)| is_written) {
            let ty = self.type_of(argument);
            if self.program.types.pointee(ty).is_some_and(|pointee| pointee.is_const) {
                let message = format!("'{name}' writes through '{}', which discards qualifiers", self.spell(ty));
                self.warn("incompatible-pointer-types-discards-qualifiers", self.at(argument), message);
            }
        }
        match overload.params[..] {
            [ValueType::Image(image), ValueType::Sampler, ..] if image.access == ImageAccess::ReadWrite => {
                reject!(self, at, "a 'read_write' image can only be read without a sampler")
            }
            [ValueType::Pointer { .. }, ..] if name.starts_with("atom") => self.check_atomic(arguments, at),
            [_, _] if name == "wait_group_events" => self.check_event_list(arguments[1]),
            _ => Ok(()),
        }
    }

    fn check_atomic(&mut self, arguments: &[ExprId], at: At) -> Checked {
        let (name, ty) = (self.spelling(at), self.type_of(arguments[0]));
        // C11's functions take a generic pointer, and so any object of an atomic type.
        let object = self.program.types.pointee(ty);
        if object.is_some_and(|object| object.space == Some(AddressSpace::Private) && !object.is_atomic) {
            reject!(self, at, "'{name}' needs a pointer to global or local memory, not '{}'", self.spell(ty));
        }
        let stem = name.trim_end_matches("_explicit");
        let operands = match stem {
            "atomic_load" | "atomic_flag_clear" | "atomic_flag_test_and_set" => 1,
            _ if stem.contains("cmpxchg") || stem.contains("compare") => 3,
            _ => 2,
        };
        if (arguments.len() > operands) != (stem != name) {
            reject!(self, at, "'{stem}_explicit' takes a memory order, and '{stem}' takes none");
        }
        let (index, forbidden) = match stem {
            "atomic_load" => (operands, RELEASE),
            "atomic_store" | "atomic_flag_clear" => (operands, ACQUIRE),
            // The second order is that of a failure.
            "atomic_compare_exchange_strong" | "atomic_compare_exchange_weak" => (operands + 1, RELEASE),
            _ => return Ok(()),
        };
        let is_invalid =
            |order: &&ExprId| self.known_integer(**order).is_some_and(|it| it == forbidden || it == ACQ_REL);
        if let Some(&order) = arguments.get(index).filter(is_invalid) {
            let (access, verb) = if forbidden == RELEASE { ("reads", "release") } else { ("writes", "acquire") };
            let message = format!("invalid memory order: an atomic that only {access} cannot {verb}");
            self.warn("atomic-memory-ordering", self.at(order), message);
        }
        Ok(())
    }

    fn check_event_list(&mut self, list: ExprId) -> Checked {
        let ty = self.type_of(list);
        if !self.is_null(list) && self.program.types.pointee(ty).is_none_or(|pointee| pointee.ty != Ty::Event) {
            reject!(self, self.at(list), "'wait_group_events' needs a pointer to 'event_t', not '{}'", self.spell(ty));
        }
        Ok(())
    }
}
