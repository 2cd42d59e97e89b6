//! HSAIL 1.0 text, with the conventions of HLC, the HSA Foundation's compiler.
//!
//! The IR is lowered to scalars of 32 and 64 bits, [`select`] turns it into machine code in SSA form,
//! and the passes of [`MACHINE_PIPELINE`] then fit that into HSAIL's finite register files.

mod allocate;
mod branches;
mod copies;
mod machine;
mod opcodes;
mod print;
mod select;
mod spill;

use ir::{AddressSpace, Align, AtomicOp, Function, Listing, Module, Op, PointerWidths, Result, Type};
use passes::{Driver, Pass, Unit};

use crate::machine::Program;

/// Stands for the hidden kernel argument until selection.
const PRINTF_BUFFER: &str = "llvm.hsail.printf.buffer";

const CYCLE_COUNTER: &str = "llvm.readcyclecounter";

const PREPARATION: &[Pass] = &[
    Pass::required("check-portable", |module, _| {
        passes::check_portable(module, "HSAIL", &[PRINTF_BUFFER, CYCLE_COUNTER])
    }),
    passes::SEPARATE_CALLED_KERNELS,
    passes::INLINE_POINTER_CARRIERS,
    passes::LOCALIZE_PRIVATE_GLOBALS,
    passes::COPY_WRITTEN_ARGUMENTS,
];

const LOWERING: &[Pass] = &[
    Pass::required("expand-atomics", |module, _| passes::expand_atomics(module, |op, _| has_atomic(op))),
    Pass::required("expand-sub-groups", |module, _| passes::expand_sub_groups(module, |_, _, _| false)),
    Pass::required("expand-intrinsics", |module, settings| (settings.expand_intrinsics)(module, &select::is_native)),
    passes::LOWER_MEMORY_INTRINSICS,
    passes::LOWER_AGGREGATES,
    Pass::required("scalarize", |module, _| passes::scalarize(module, |_, _| false)),
    Pass::required("lower-addresses", |module, _| passes::lower_addresses(module, pointer_widths(module))),
    Pass::required("legalize-integers", |module, _| passes::legalize_integers(module, &[32, 64])),
    passes::LOWER_SWITCH,
    passes::SIMPLIFY,
    passes::GVN,
    passes::REUSE_DIAMONDS,
    passes::LICM,
    Pass::optional("merge-accesses", |module, _| passes::merge_accesses(module, &widest_merged_access)),
    passes::DCE,
    passes::FIX_IRREDUCIBLE,
    passes::SPLIT_CRITICAL_EDGES,
];

const MACHINE_PIPELINE: &[Pass<Program, ()>] = &[
    Pass::required("allocate-registers", |program, ()| program.edit_all(allocate::allocate_registers)),
    Pass::required("place-branches", |program, ()| program.edit_all(branches::place_branches)),
    Pass::required("spill", |program, ()| program.edit_all(spill::spill)),
];

/// The names of its passes that can be left out, with repeats.
pub fn optional_passes() -> impl Iterator<Item = &'static str> {
    passes::optional_names(LOWERING)
}

pub fn compile(mut module: Module, driver: &mut Driver<'_>) -> Result<Listing> {
    driver.run(&mut module, PREPARATION)?;
    let formats = lower_printf(&mut module)?;
    driver.run(&mut module, LOWERING)?;
    let mut program = select::select(module, &formats)?;
    driver.report("select-instructions", &program);
    driver.run_with(&mut program, &(), MACHINE_PIPELINE)?;
    Ok(program.listing())
}

/// A 32-bit module gets the `$small` machine model, and any other `$large`.
fn pointer_widths(module: &Module) -> PointerWidths {
    if module.types.pointers().global == 32 { PointerWidths::ALL_32 } else { PointerWidths::SEGMENTED }
}

fn has_atomic(operation: AtomicOp) -> bool {
    select::atomic_operation(operation).is_some()
}

fn widest_merged_access(space: AddressSpace, align: Align) -> u64 {
    // A finalizer can keep private words in registers, if they are accessed one by one.
    if space == AddressSpace::Private { 0 } else { (4 * align.bytes()).min(16) }
}

fn lower_printf(module: &mut Module) -> Result<Vec<passes::PrintfFormat>> {
    let (ty, mut callee) = (Type::Ptr(AddressSpace::Global), None);
    passes::lower_printf(module, passes::PrintfHost::Plain, &mut |builder, module| {
        let callee = *callee.get_or_insert_with(|| module.functions.push(Function::new(PRINTF_BUFFER.into(), ty)));
        builder.push(Op::Call(callee), ty, &[])
    })
}

/// What the instruction in a line of output does.
pub fn help(line: &str) -> Option<String> {
    opcodes::help(line.split_whitespace().next()?.trim_end_matches(';'))
}

#[cfg(test)]
mod tests {
    use super::help;

    #[test]
    fn help_explains_the_instruction_and_its_segment() {
        let load = help("\tld_v2_group_align(8)_f32\t($s0, $s1), [$s2];").unwrap();
        assert_eq!(load, "Loads from memory. The group segment is the work-group's memory.");
        assert!(help("\tbarrier;").unwrap().starts_with("Waits"));
        assert_eq!(help("\tkernarg_u64 %out,"), None);
    }
}
