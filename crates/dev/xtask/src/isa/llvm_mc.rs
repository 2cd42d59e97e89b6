//! Runs `llvm-mc` on many instructions at once, always for waves of 64.

use std::collections::HashSet;
use std::path::PathBuf;

use amdgpu_isa::InstructionSet;
use anyhow::{Context, Result};
use xshell::{Shell, cmd};

pub(super) struct LlvmMc<'s> {
    shell: &'s Shell,
    program: PathBuf,
}

impl<'s> LlvmMc<'s> {
    pub(super) fn find(shell: &'s Shell) -> Result<LlvmMc<'s>> {
        Ok(LlvmMc { shell, program: crate::install::debian_program(shell, "llvm-mc-22", "llvm-22")? })
    }

    /// What it printed for each instruction that it accepted, and its diagnostics.
    fn run(&self, set: InstructionSet, mode: &str, input: &str) -> Result<(Vec<String>, String)> {
        let (program, processor) = (&self.program, set.name());
        let command = cmd!(self.shell, "{program} -triple=amdgcn -mcpu={processor} -mattr=+wavefrontsize64 {mode}");
        let output = command.stdin(input).quiet().ignore_status().output()?;
        let printed = String::from_utf8(output.stdout)?;
        let instructions =
            printed.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(['.', ';']));
        Ok((instructions.map(String::from).collect(), String::from_utf8(output.stderr)?))
    }

    /// The text of those that are instructions.
    pub(super) fn disassemble(&self, set: InstructionSet, instructions: &[Vec<u32>]) -> Result<Vec<String>> {
        let line = |words: &Vec<u32>| {
            let bytes: Vec<String> =
                words.iter().flat_map(|word| word.to_le_bytes()).map(|byte| byte.to_string()).collect();
            format!("[{}]\n", bytes.join(" "))
        };
        Ok(self.run(set, "-disassemble", &instructions.iter().map(line).collect::<String>())?.0)
    }

    /// For each line, the first word of its encoding, or `None` if it is refused.
    pub(super) fn assemble(&self, set: InstructionSet, lines: &[String]) -> Result<Vec<Option<u32>>> {
        let (accepted, diagnostics) = self.run(set, "-show-encoding", &(lines.join("\n") + "\n"))?;
        let errors = diagnostics.lines().filter(|line| line.contains(": error:"));
        let refused: HashSet<usize> = errors.filter_map(|line| line.split(':').nth(1)?.parse().ok()).collect();
        let mut accepted = accepted.iter();
        let verdict = |number: usize| {
            if refused.contains(&number) {
                return Ok(None);
            }
            let printed = accepted.next().context("llvm-mc printed fewer instructions than it accepted")?;
            first_word(printed).map(Some).with_context(|| format!("'{printed}' has no encoding"))
        };
        (1..=lines.len()).map(verdict).collect()
    }
}

fn first_word(printed: &str) -> Option<u32> {
    let (_, bytes) = printed.split_once("encoding: [")?;
    let mut bytes = bytes.split([',', ']']).map(|byte| u8::from_str_radix(byte.trim_start_matches("0x"), 16).ok());
    Some(u32::from_le_bytes([bytes.next()??, bytes.next()??, bytes.next()??, bytes.next()??]))
}
