//! The specification's universal limits, past which a device may refuse a module.

use crate::opcodes::Opcode;
use crate::writer::Operand;

/// What is left of an instruction's 65,535 words after its opcode, its type and its result.
pub(crate) const MAX_OPERANDS: u64 = 65_532;
pub(crate) const MAX_CASES: usize = 16_383;
const MAX_ARGUMENTS: usize = 255;
const MAX_INDICES: usize = 255;
const MAX_FIELDS: usize = 16_383;
const MAX_STRING_BYTES: usize = 65_535;
const MAX_VARIABLES: usize = 65_535;
const MAX_LOCALS: usize = 524_287;
const MAX_IDS: usize = 4_194_302;

/// What a module with this many ids and global variables has too much of.
pub(crate) fn check_module(ids: usize, variables: usize) -> Result<(), String> {
    at_most(MAX_IDS, ids, "ids in a module")?;
    at_most(MAX_VARIABLES, variables, "global variables")
}

pub(crate) fn check_locals(count: usize) -> Result<(), String> {
    at_most(MAX_LOCALS, count, "variables in a function")
}

/// `operands` start with the type of the result, if there is one.
pub(crate) fn check_instruction(opcode: Opcode, operands: &[Operand<'_>]) -> Result<(), String> {
    let (fixed, most, what) = match opcode {
        Opcode::Name if let [_, Operand::Quoted(name)] = operands => {
            return at_most(MAX_STRING_BYTES, name.len(), "bytes in a name");
        }
        Opcode::TypeFunction => (1, MAX_ARGUMENTS, "parameters of a function"),
        Opcode::ExtInst => (3, MAX_ARGUMENTS, "arguments in a call"),
        Opcode::TypeStruct => (0, MAX_FIELDS, "members in a structure"),
        Opcode::AccessChain | Opcode::InBoundsAccessChain => (2, MAX_INDICES, "indices in an address"),
        Opcode::PtrAccessChain | Opcode::InBoundsPtrAccessChain => (3, MAX_INDICES, "indices in an address"),
        _ => (1, MAX_OPERANDS as usize, "members or operands in one instruction"),
    };
    at_most(most, operands.len().saturating_sub(fixed), what)
}

fn at_most(most: usize, count: usize, what: &str) -> Result<(), String> {
    if count <= most { Ok(()) } else { Err(format!("SPIR-V allows at most {most} {what}, and this needs {count}")) }
}
