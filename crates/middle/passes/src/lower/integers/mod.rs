//! Makes scalar integers of any width into those that a target computes in.
//!
//! Afterwards arithmetic is at the legal widths, and `i1` has only logic, selects and phis. Other widths remain
//! where a value meets memory, a signature or a vector: there they are 8, 16, 32 or 64 bits, extended from or
//! truncated to at once. In a signature, an integer of over 64 bits is a vector of `i64`.

mod boundaries;
mod promote;
mod wide;

use ir::{Function, Module, Result, Type};

/// `legal` is in rising order, and ends in 64.
pub fn legalize_integers(module: &mut Module, legal: &[u16]) -> Result {
    boundaries::round_signatures(module);
    module.try_edit_all(|func, module| {
        let has = |func: &Function, test: &dyn Fn(u16) -> bool| {
            let is_found = |value| matches!(func.ty(value), Type::Int(bits) if test(bits));
            func.all_insts().any(|inst| is_found(inst) || func.args(inst).iter().any(|&arg| is_found(arg)))
        };
        let is_needed = |inst| promote::is_needed(func, inst, legal) || boundaries::is_odd_access(func, inst);
        if !func.all_insts().any(is_needed) && !has(func, &|bits| bits > 64) {
            return Ok(());
        }
        boundaries::round_accesses(func, &module.types);
        promote::promote(func, legal);
        if has(func, &|bits| bits > 64) {
            crate::improve::dce(func, module);
            wide::split(func, &module.types)?;
        }
        crate::improve::dce(func, module);
        Ok(())
    })
}
