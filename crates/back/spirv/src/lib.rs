//! SPIR-V for OpenCL, in the syntax of `spirv-dis`.
//!
//! SPIR-V is close to the IR, so there is no machine form. Passes remove what it lacks, an analysis
//! gives each pointer a pointee, and [`emit`] then writes about one instruction for each.

mod emit;
mod extended;
mod joins;
mod layout;
mod legalize;
mod limits;
mod opcodes;
mod pairs;
mod pointees;
mod positions;
mod writer;

use ir::{AtomicOp, Listing, Module, Result};
use passes::{Driver, Pass};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// From 1.0 to 1.6. Without one, it is 1.2 or the lowest later version that the module needs.
    pub version: Option<(u8, u8)>,
}

const PIPELINE: &[Pass] = &[
    Pass::required("check-portable", |module, _| passes::check_portable(module, "SPIR-V", &[])),
    passes::SEPARATE_CALLED_KERNELS,
    passes::LOCALIZE_PRIVATE_GLOBALS,
    passes::COPY_WRITTEN_ARGUMENTS,
    Pass::required("check-recursion", |module, _| passes::check_no_recursion(module, "SPIR-V")),
    passes::RETURN_AT_TRAPS,
    Pass::required("round-correctly", |module, _| passes::correct_divisions_and_roots(module)),
    Pass::required("expand-atomics", |module, _| passes::expand_atomics(module, |op, _| has_atomic(op))),
    Pass::required("expand-intrinsics", |module, settings| (settings.expand_intrinsics)(module, &emit::is_native)),
    passes::LOWER_MOVES_AND_SETS,
    passes::LOWER_AGGREGATES,
    Pass::required("scalarize", |module, _| passes::scalarize(module, legalize::has_legal_vectors)),
    Pass::required("legalize-integers", |module, _| passes::legalize_integers(module, &layout::INTEGER_WIDTHS)),
    Pass::required("lower-switch", |module, _| {
        module.functions.values_mut().for_each(|func| passes::lower_switch(func, limits::MAX_CASES + 1));
        Ok(())
    }),
    // OpenCL lets a device refuse such loops.
    passes::FIX_IRREDUCIBLE,
    Pass::required("spirv-legalize", |module, _| legalize::legalize(module)),
    passes::DCE,
];

pub fn compile(mut module: Module, options: &Options, driver: &mut Driver<'_>) -> Result<Listing> {
    driver.run(&mut module, PIPELINE)?;
    emit::emit(module, options)
}

fn has_atomic(operation: AtomicOp) -> bool {
    emit::atomic_opcode(operation).is_some()
}

/// What the instruction in a line of output does.
pub fn help(line: &str) -> Option<String> {
    let mut words = line.split_whitespace().skip_while(|word| word.starts_with('%') || *word == "=");
    let opcode = opcodes::Opcode::from_name(words.next()?)?;
    let extended = words.nth(2).filter(|_| opcode == opcodes::Opcode::ExtInst).and_then(extended::help);
    Some(extended.unwrap_or_else(|| opcode.help().to_owned()))
}

#[cfg(test)]
mod tests {
    use super::help;

    #[test]
    fn help_finds_core_and_extended_instructions() {
        assert_eq!(help("  %sum = OpFAdd %float %a %b").unwrap(), "Adds floats.");
        assert_eq!(help("%1 = OpExtInst %float %std sin %x").unwrap(), "Gives the sine.");
        assert!(help("%1 = OpExtInst %float %std native_sin %x").unwrap().contains("roughly"));
        assert_eq!(help("; Version: 1.2"), None);
    }
}
