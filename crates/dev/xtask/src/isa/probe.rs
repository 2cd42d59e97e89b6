//! Learns what each operand of an instruction accepts, by trying.

use std::collections::{BTreeMap, BTreeSet};

use amdgpu_isa::{Accepts, Encoding, Form, InstructionSet, Slot};
use anyhow::Result;

use super::llvm_mc::LlvmMc;
use super::samples::Sample;

/// A sample that an instruction set accepts, in one encoding.
struct Accepted<'s> {
    sample: &'s Sample,
    suffix: &'static str,
    opcode: u32,
}

impl Accepted<'_> {
    fn text_with(&self, position: usize, replacement: &str) -> String {
        let mut operands = self.sample.operands.clone();
        if let Some(operand) = operands.get_mut(position) {
            let modifiers = operand.find(' ').map_or("", |start| &operand[start..]);
            *operand = format!("{replacement}{modifiers}");
        }
        format!("{}{} {}", self.sample.mnemonic, self.suffix, operands.join(", "))
    }

    fn text(&self) -> String {
        self.text_with(usize::MAX, "")
    }

    /// Vector registers leave the constant bus free for what is tried, so the sample with most of them is best. After
    /// that, only plain registers can be replaced.
    fn merit(&self) -> impl Ord {
        let operands = &self.sample.operands;
        let has_scalar_address =
            operands.last().is_some_and(|last| last.starts_with('s')) && self.sample.mnemonic.starts_with(['g', 'f']);
        let vgprs =
            operands.iter().filter(|operand| operand.starts_with('v') && register_count(operand).is_some()).count();
        let registers =
            operands.iter().filter(|operand| operand.starts_with("vcc") || register_count(operand).is_some()).count();
        (!has_scalar_address, vgprs, registers)
    }
}

/// Each mnemonic of a set with each of its forms.
pub(super) fn forms(
    llvm_mc: &LlvmMc<'_>,
    set: InstructionSet,
    samples: &BTreeSet<Sample>,
) -> Result<Vec<(String, Form)>> {
    let accepted = best_samples(llvm_mc, set, samples)?;
    let mut trials = Vec::new();
    for (&(_, encoding), one) in &accepted {
        for (position, operand) in one.sample.operands.iter().enumerate() {
            trials.extend(replacements(operand, encoding).iter().map(|(_, text)| one.text_with(position, text)));
        }
    }
    let mut verdicts = llvm_mc.assemble(set, &trials)?.into_iter();
    let mut forms = Vec::new();
    for (&(mnemonic, encoding), one) in &accepted {
        let mut slots = Vec::new();
        for operand in &one.sample.operands {
            let tried = replacements(operand, encoding);
            let accepts = tried
                .iter()
                .zip(&mut verdicts)
                .filter(|(_, verdict)| verdict.is_some())
                .map(|(&(one, _), _)| one)
                .collect();
            slots.push(slot(operand, encoding, accepts));
        }
        forms.push((mnemonic.to_owned(), Form { encoding, slots, opcode: one.opcode }));
    }
    Ok(forms)
}

fn best_samples<'s>(
    llvm_mc: &LlvmMc<'_>,
    set: InstructionSet,
    samples: &'s BTreeSet<Sample>,
) -> Result<BTreeMap<(&'s str, Encoding), Accepted<'s>>> {
    let mut candidates = Vec::new();
    for sample in samples {
        let suffixes: &[&str] = if sample.mnemonic.starts_with("v_") { &["_e32", "_e64", ""] } else { &[""] };
        candidates.extend(suffixes.iter().map(|suffix| Accepted { sample, suffix, opcode: 0 }));
    }
    let words = llvm_mc.assemble(set, &candidates.iter().map(Accepted::text).collect::<Vec<_>>())?;
    let mut best: BTreeMap<(&str, Encoding), Accepted<'_>> = BTreeMap::new();
    for (candidate, word) in candidates.into_iter().zip(words) {
        let Some(word) = word else { continue };
        let Some((encoding, field)) = Encoding::of_word(word, set.first_processor().generation()) else { continue };
        let key = (candidate.sample.mnemonic.as_str(), encoding);
        // With no suffix, the assembler could answer a trial with another encoding. Those come last, and lose ties.
        if best.get(&key).is_none_or(|known| known.merit() < candidate.merit()) {
            best.insert(key, Accepted { opcode: field.opcode_in(word), ..candidate });
        }
    }
    Ok(best)
}

/// How many registers an operand such as `v0` or `s[0:3]` names.
fn register_count(operand: &str) -> Option<u16> {
    let name = operand.split(' ').next()?;
    let range = name.strip_prefix(['v', 's', 'a'])?;
    match range.strip_prefix("[0:") {
        Some(last) => last.trim_end_matches(']').parse::<u16>().ok().map(|last| last + 1),
        None => matches!(range, "0" | "0.l").then_some(1),
    }
}

fn replacements(operand: &str, encoding: Encoding) -> Vec<(Accepts, String)> {
    let Some(count) = register_count(operand).filter(|_| encoding != Encoding::Sopp) else { return Vec::new() };
    let registers = |file: char| if count == 1 { format!("{file}0") } else { format!("{file}[0:{}]", count - 1) };
    let vgprs = if operand.ends_with(".l") {
        operand.to_owned()
    } else {
        registers(if operand.starts_with('a') { 'a' } else { 'v' })
    };
    vec![
        (Accepts::MODIFIERS, format!("-{vgprs}")),
        (Accepts::VGPR, vgprs),
        (Accepts::SGPR, registers('s')),
        (Accepts::INLINE_CONSTANT, "1".into()),
        (Accepts::SHORT_LITERAL, "0x1234".into()),
        (Accepts::LITERAL, "0x12345678".into()),
    ]
}

fn slot(operand: &str, encoding: Encoding, mut accepts: Accepts) -> Slot {
    if accepts.contains(Accepts::LITERAL) {
        accepts -= Accepts::SHORT_LITERAL;
    }
    match register_count(operand) {
        Some(2) if encoding.is_vector_alu() && !accepts.contains(Accepts::VGPR) => Slot::Mask,
        Some(words) if !accepts.is_empty() => Slot::Value { words, accepts },
        _ if operand == "vcc" && encoding.is_short_vector() => Slot::Vcc,
        _ if operand == "vcc" => Slot::Mask,
        // The constant of `v_fmaak_f32` and its kin.
        _ if operand == "0x1234" && encoding != Encoding::Sopk => {
            Slot::Value { words: 1, accepts: Accepts::INLINE_CONSTANT | Accepts::LITERAL }
        }
        _ => Slot::Other,
    }
}
