//! Inline assembly, whose text passes through with registers in place of its operands.

use ir::{Asm, Result, Type, Value, bail};

use super::Selector;
use super::call::fixed;
use crate::mir::{Bank, Marks, Opcode, Options, Reg, Words, reg};

/// The first register and the count that a name such as `v3`, `s[4:7]` or `vcc` stands for.
fn named_registers(name: &str) -> Option<(Reg, usize)> {
    let name = name.strip_prefix('{')?.strip_suffix('}')?.to_ascii_lowercase();
    if let Some(half) = name.strip_prefix("vcc") {
        return Some((reg::VCC + Reg::from(half == "_hi"), if half.is_empty() { 2 } else { 1 }));
    }
    let (base, limit) = [("s", (0, 102)), ("v", (reg::V0, 256))].into_iter().find(|bank| name.starts_with(bank.0))?.1;
    let range = name[1..].trim_start_matches("gpr").trim_matches(['[', ']']);
    let (first, last) = range.split_once(':').unwrap_or((range, range));
    let (first, last): (Reg, Reg) = (first.parse().ok()?, last.parse().ok()?);
    (first <= last && last < limit).then(|| (base + first, usize::from(last - first) + 1))
}

fn placeholder(group: usize) -> String {
    format!("${}", char::from(b'0' + group as u8))
}

impl Selector<'_> {
    /// The bank that a constraint asks for, and the register if it names one.
    fn constraint(&self, constraint: &str, count: usize) -> Result<(Bank, Option<Reg>)> {
        if !matches!(count, 1..=8 | 16) {
            bail!(self.span, "no register holds an operand of this size");
        }
        Ok(match (constraint, named_registers(constraint)) {
            (_, Some((first, named))) if named >= count => {
                (if first >= reg::V0 { Bank::Vector } else { Bank::Scalar }, Some(first))
            }
            ("v", _) => (Bank::Vector, None),
            ("s" | "r", _) => (Bank::Scalar, None),
            _ => bail!(self.span, "the constraint '{constraint}' does not suit this operand on AMDGPU"),
        })
    }

    pub(super) fn inline_assembly(&mut self, inst: Value, asm: Asm) -> Result<Words> {
        let (func, asm, ty) = (self.func, &self.module.asms[asm], self.func.ty(inst));
        let constraints = || asm.constraints.split(',').filter(|constraint| !constraint.is_empty());
        let inputs: Vec<&str> = constraints().filter(|constraint| !constraint.starts_with(['=', '~'])).collect();
        let outputs: Vec<&str> = constraints().filter_map(|constraint| constraint.strip_prefix('=')).collect();
        let results = if let Type::Struct(_) = ty {
            self.module.types.member_count(ty) as usize
        } else {
            usize::from(ty != Type::Void)
        };
        if inputs.len() != func.args(inst).len() || outputs.len() != results || constraints().count() > 64 {
            bail!(self.span, "the constraints of this inline assembly do not match its operands");
        }
        let (mut assembly, mut result, mut operands) = (self.inst(Opcode::Assembly), Words::new(), Vec::new());
        let (mut output_words, mut prefix) = (Vec::new(), String::new());
        for (index, output) in outputs.iter().enumerate() {
            let member = if let Type::Struct(_) = ty { self.module.types.member(ty, index as u64).0 } else { ty };
            let count = if member == ty && !output.ends_with('v') {
                self.word_count(ty)
            } else {
                self.stored_word_count(member)
            };
            let (bank, first) = self.constraint(output.trim_start_matches('&'), count)?;
            let words = self.temps(bank, count);
            assembly = assembly.def(&first.map_or(words.clone(), |first| fixed(&words, first)));
            assembly.options |= if output.starts_with('&') { Options::EARLY_CLOBBER } else { Options::empty() };
            operands.push(placeholder(index));
            output_words.push((bank, count));
            result.extend(words);
        }
        let mut group = outputs.len();
        for (first, count) in constraints().filter_map(|constraint| named_registers(constraint.strip_prefix('~')?)) {
            let words = self.temps(if first >= reg::V0 { Bank::Vector } else { Bank::Scalar }, count);
            assembly = assembly.def(&fixed(&words, first)).with_options(Options::EARLY_CLOBBER);
            group += 1;
        }
        for (index, (&input, &arg)) in inputs.iter().zip(func.args(inst)).enumerate() {
            if matches!(input, "i" | "n" | "I" | "J" | "A" | "B" | "C") {
                let Some(bits) = func.as_bits(arg) else {
                    bail!(self.span, "the constraint '{input}' needs a constant")
                };
                operands.push(func.as_int(arg).map_or(format!("{bits:#x}"), |number| number.to_string()));
                continue;
            }
            let mut words = if input == "v" { self.stored_words(arg) } else { self.words(arg) };
            let bank = match input.parse().ok().and_then(|output: usize| Some((output, *output_words.get(output)?))) {
                Some((0, (bank, count))) if count == words.len() && index + 1 == inputs.len() => {
                    assembly.options |= Options::TIED;
                    operands.push(placeholder(0));
                    bank
                }
                Some((output, (bank, count)))
                    if count == words.len() && (count == 1 || count == 2 && bank == Bank::Scalar) =>
                {
                    let copy = if bank == Bank::Vector { "v_mov_b32" } else { ["s_mov_b32", "s_mov_b64"][count - 1] };
                    prefix += &format!("{copy} {}, {}\n\t", placeholder(output), placeholder(group));
                    assembly.options |= Options::EARLY_CLOBBER;
                    operands.push(placeholder(output));
                    bank
                }
                _ => {
                    let (bank, first) = self.constraint(input, words.len())?;
                    words = first.map_or(words.clone(), |first| fixed(&words, first));
                    operands.push(placeholder(group));
                    bank
                }
            };
            assembly.push_arg(&words, if bank == Bank::Vector { Marks::VECTOR } else { Marks::SCALAR });
            group += 1;
        }
        let Some(text) = substitute(&asm.template, &operands, self.out.texts.len()) else {
            bail!(self.span, "this inline assembly names an operand that it does not have");
        };
        self.out.usage.vcc |= text.contains("vcc");
        let text = self.out.text(prefix + &text);
        self.push(assembly.with(text));
        self.inputs.m0 = None;
        Ok(if outputs == ["v"] { self.restore(result, ty) } else { result })
    }
}

/// Replaces LLVM's `$1`, `${1}` and `${1:c}` by the operands, and `${:uid}` by a number.
fn substitute(template: &str, operands: &[String], unique: usize) -> Option<String> {
    let (mut text, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once('$') {
        text += before;
        let (name, later) = match after.strip_prefix('{') {
            Some(braced) => braced.split_once('}')?,
            None if after.starts_with('$') => after.split_at(1),
            None => after.split_at(after.find(|c: char| !c.is_ascii_digit()).unwrap_or(after.len())),
        };
        match name {
            "$" => text += "$$",
            ":uid" => text += &unique.to_string(),
            _ => text += operands.get(name.split(':').next()?.parse::<usize>().ok()?)?,
        }
        rest = later;
    }
    Some(text + rest)
}
