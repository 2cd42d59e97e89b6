//! Asks the table of instructions whether a line could be assembled, so that nothing runs here that no GPU could.

use amdgpu_isa::{Instruction, Operand, Processor};

use super::Parsed;
use crate::simulator::instruction::{AGPR, SGPR_COUNT, Source, VCC, VGPR};
use crate::simulator::memory::{LDS_APERTURE, SCRATCH_APERTURE};

/// `parts` has two entries for a dual instruction.
pub(super) fn check(parts: &[Parsed<'_>], processor: Processor, wave_size: u32) -> Result<(), String> {
    let converted: Vec<Converted<'_>> = parts.iter().map(Converted::new).collect();
    let instruction = |index: usize| {
        let Converted { operands, modified, modifiers } = &converted[index];
        Instruction { mnemonic: parts[index].mnemonic, operands, modified, modifiers }
    };
    let verdict = match parts {
        [_, _] => amdgpu_isa::check_dual([&instruction(0), &instruction(1)], processor, wave_size),
        _ => amdgpu_isa::check(&instruction(0), processor, wave_size),
    };
    verdict.map_err(|reason| format!("'{}' cannot be assembled: {reason}", parts[0].mnemonic))
}

/// What an `Instruction` borrows.
struct Converted<'p> {
    operands: Vec<Operand>,
    modified: Vec<usize>,
    modifiers: Vec<(&'p str, i64)>,
}

impl<'p> Converted<'p> {
    fn new(part: &'p Parsed<'_>) -> Converted<'p> {
        let is_modified = |&position: &usize| {
            let operand = &part.operands[position];
            (operand.negates || operand.takes_magnitude) && !operand.registers().is_empty()
        };
        Converted {
            operands: part.operands.iter().map(|operand| convert(operand.source)).collect(),
            modified: (0..part.operands.len()).filter(is_modified).collect(),
            modifiers: part.modifiers.0.iter().map(|(name, value)| (&**name, *value)).collect(),
        }
    }
}

fn convert(source: Source) -> Operand {
    match source {
        Source::Registers(first @ ..SGPR_COUNT, count) => Operand::Sgprs { first, count },
        Source::Registers(VCC, count) => Operand::Vcc { count },
        Source::Registers(first @ AGPR.., count) => Operand::Vgprs { first: first - AGPR, count },
        Source::Registers(first @ VGPR.., count) => Operand::Vgprs { first: first - VGPR, count },
        Source::Registers(id, count) => Operand::Special { id, count },
        // `src_shared_base` and `src_private_base` are read as their values.
        Source::Int(number) if matches!(number as u64, LDS_APERTURE | SCRATCH_APERTURE) => {
            Operand::Special { id: u16::MAX, count: 0 }
        }
        Source::Int(number) => Operand::Integer(number),
        Source::Float(number) => Operand::Float(number),
        Source::Nothing => Operand::Nothing,
    }
}
