//! Says whether an instruction can be encoded, as an assembler would.

mod alu;
mod dual;
mod graphics;
mod memory;
mod operand;

pub use dual::check_dual;
pub use operand::Operand;
use operand::Width;

use crate::{Accepts, Encoding, Features, Form, Generation, Processor, Slot, forms};

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    /// With any suffix for its encoding.
    pub mnemonic: &'a str,
    pub operands: &'a [Operand],
    /// The positions of the registers that are negated or taken without their sign.
    pub modified: &'a [usize],
    /// What follows the operands, such as `offset:16` or `glc`. A flag has the value 1.
    pub modifiers: &'a [(&'a str, i64)],
}

impl Instruction<'_> {
    fn modifier(&self, name: &str) -> Option<i64> {
        self.modifiers.iter().find(|(known, _)| *known == name).map(|&(_, value)| value)
    }
}

/// The reason, as the end of a sentence, why an instruction cannot be encoded.
type Verdict = Result<(), String>;

/// Nothing is known of these but their names.
const UNLISTED: [&str; 4] = ["tbuffer_", "v_interp_", "lds_", "ds_param_"];

/// These spread matrices over the lanes of a wave.
const WAVE_MATRICES: [&str; 2] = ["v_wmma_", "v_swmmac_"];

pub fn check(inst: &Instruction<'_>, processor: Processor, wave_size: u32) -> Verdict {
    for (position, (name, _)) in inst.modifiers.iter().enumerate() {
        if inst.modifiers[..position].iter().any(|(earlier, _)| earlier == name) {
            return Err(format!("it has '{name}' twice"));
        }
    }
    let (name, suffix) = alu::split_suffix(inst);
    let checker = Checker { inst, name, processor, wave_size };
    match name {
        "exp" | "export" => checker.export()?,
        _ if name.starts_with("image_") => checker.image()?,
        _ if UNLISTED.iter().any(|prefix| name.starts_with(prefix)) => {}
        _ => checker.any_form(suffix)?,
    }
    inst.operands.iter().try_for_each(|&operand| check_alignment(operand, processor))
}

struct Checker<'a> {
    inst: &'a Instruction<'a>,
    /// The mnemonic without its suffix.
    name: &'a str,
    processor: Processor,
    wave_size: u32,
}

impl Checker<'_> {
    fn since(&self, generation: Generation) -> bool {
        self.processor.generation() >= generation
    }

    fn lacks_instruction(&self) -> String {
        format!("{} does not have this instruction", self.processor.name())
    }

    /// If no form fits, the reason is that of the last and most general one.
    fn any_form(&self, suffix: alu::Suffix) -> Verdict {
        let mut verdict = Err(self.lacks_instruction());
        for form in forms(self.name, self.processor.instruction_set()) {
            verdict = match form.encoding {
                // The table is for waves of 64. Half as many lanes hold a matrix in more registers.
                _ if self.wave_size == 32 && WAVE_MATRICES.iter().any(|prefix| self.name.starts_with(prefix)) => Ok(()),
                encoding if encoding.is_vector_alu() => self.vector_alu(form, suffix).unwrap_or(verdict),
                Encoding::Sopp => Ok(()),
                Encoding::Sop1 | Encoding::Sop2 | Encoding::Sopc | Encoding::Sopk => self.scalar_alu(&form),
                _ => self.memory(&form),
            };
            if verdict.is_ok() {
                break;
            }
        }
        verdict
    }

    /// Checks the operands against slots, one for one.
    fn fit_all(&self, slots: &[Slot]) -> Verdict {
        let operands = self.inst.operands;
        if operands.len() != slots.len() {
            return Err(format!("it takes {} operands, not {}", slots.len(), operands.len()));
        }
        for (position, (&operand, &slot)) in operands.iter().zip(slots).enumerate() {
            self.fit(operand, slot).map_err(|wanted| format!("operand {} must be {wanted}", position + 1))?;
            let takes_modifiers = matches!(slot, Slot::Value { accepts, .. } if accepts.contains(Accepts::MODIFIERS));
            if self.inst.modified.contains(&position) && !takes_modifiers {
                return Err(format!("operand {} cannot be negated or lose its sign", position + 1));
            }
        }
        Ok(())
    }

    /// The error describes what the slot takes.
    fn fit(&self, operand: Operand, slot: Slot) -> Verdict {
        let mask_words = self.wave_size as u16 / 32;
        let (words, accepts) = match slot {
            Slot::Other if self.name.starts_with("s_") && self.name.contains("k_") => {
                (1, Accepts::INLINE_CONSTANT | Accepts::SHORT_LITERAL)
            }
            Slot::Other => return Ok(()),
            Slot::Vcc if operand == (Operand::Vcc { count: mask_words }) => return Ok(()),
            Slot::Vcc => return Err(if mask_words == 1 { "vcc_lo" } else { "vcc" }.into()),
            Slot::Mask => (mask_words, Accepts::SGPR),
            Slot::Value { words, accepts } => (words, accepts),
        };
        // The register `null` came with gfx10.
        let exists = operand != Operand::Nothing || self.since(Generation::Gfx10);
        if exists && operand.fits(words, accepts, self.width(words)) { Ok(()) } else { Err(describe(words, accepts)) }
    }

    /// Wider operands, as of matrix instructions, repeat one word.
    fn width(&self, words: u16) -> Width {
        match words {
            2 if !self.name.starts_with("v_pk_") => Width::DoubleWord,
            _ if self.name.contains("16") => Width::HalfOrWord,
            _ => Width::Word,
        }
    }

    fn scalar_alu(&self, form: &Form) -> Verdict {
        self.fit_all(&form.slots)?;
        self.literal(&form.slots).map(drop)
    }

    /// The one literal that an instruction has room for.
    fn literal(&self, slots: &[Slot]) -> Result<Option<u32>, String> {
        let mut literals = self.inst.operands.iter().zip(slots).filter_map(|(operand, slot)| match *slot {
            Slot::Value { words, .. } => operand.literal(self.width(words)),
            _ => None,
        });
        let first = literals.next();
        if literals.any(|other| Some(other) != first) {
            return Err("it has room for only one literal".into());
        }
        Ok(first)
    }
}

fn describe(words: u16, accepts: Accepts) -> String {
    let registers = |file: &str| if words == 1 { format!("one {file}") } else { format!("{words} {file}s") };
    let choices = [
        (Accepts::VGPR, registers("VGPR")),
        (Accepts::SGPR, registers("SGPR")),
        (Accepts::INLINE_CONSTANT, "an inline constant".into()),
        (Accepts::SHORT_LITERAL, "a 16-bit literal".into()),
        (Accepts::LITERAL, "a 32-bit literal".into()),
    ];
    let accepted: Vec<String> =
        choices.into_iter().filter(|(one, _)| accepts.contains(*one)).map(|(_, text)| text).collect();
    accepted.join(" or ")
}

fn check_alignment(operand: Operand, processor: Processor) -> Verdict {
    match operand {
        Operand::Sgprs { first, count } if first % count.next_power_of_two().min(4) != 0 => {
            Err(format!("{count} SGPRs cannot start at s{first}"))
        }
        Operand::Vgprs { first, count: 2.. } if first % 2 != 0 && processor.has(Features::CDNA2) => {
            Err(format!("on {} several VGPRs must start at an even number", processor.name()))
        }
        _ => Ok(()),
    }
}
