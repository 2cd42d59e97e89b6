//! Writes the table of AMDGPU instructions, by asking `llvm-mc`.
//!
//! It disassembles every opcode of every encoding to learn the mnemonics. Each of those samples is then assembled for
//! every instruction set, with each operand replaced in turn by a VGPR, an SGPR and three kinds of constant.

mod llvm_mc;
mod probe;
mod samples;

use std::collections::BTreeMap;
use std::fmt::Write;

use amdgpu_isa::{Form, InstructionSet, Slot};
use anyhow::{Result, ensure};
use xshell::Shell;

const TABLE: &str = "crates/formats/amdgpu-isa/src/instructions.txt";

/// With `only_checks`, fails if the table is not what would be written.
pub(crate) fn run(shell: &Shell, only_checks: bool) -> Result<()> {
    let llvm_mc = llvm_mc::LlvmMc::find(shell)?;
    let samples = samples::collect(&llvm_mc)?;
    // For each line of the table, its opcode in each set that has it.
    let mut lines: BTreeMap<String, BTreeMap<InstructionSet, u32>> = BTreeMap::new();
    for set in InstructionSet::all() {
        for (mnemonic, Form { encoding, slots, opcode }) in probe::forms(&llvm_mc, set, &samples)? {
            let slots = if slots.is_empty() {
                "none".into()
            } else {
                slots.iter().map(Slot::to_string).collect::<Vec<_>>().join(",")
            };
            lines.entry(format!("{mnemonic} {} {slots}", encoding.name())).or_default().insert(set, opcode);
        }
    }
    let mut table = String::new();
    for (line, opcodes) in &lines {
        writeln!(table, "{line}{}", ranges(opcodes))?;
    }
    if only_checks {
        ensure!(shell.read_file(TABLE)? == table, "{TABLE} is not what llvm-mc says; run `cargo xtask isa`");
    } else {
        shell.write_file(TABLE, table)?;
    }
    println!("{} forms of AMDGPU instructions agree with llvm-mc", lines.len());
    Ok(())
}

/// Joins neighbouring sets that have the same opcode.
fn ranges(opcodes: &BTreeMap<InstructionSet, u32>) -> String {
    let sets: Vec<InstructionSet> = InstructionSet::all().collect();
    let mut text = String::new();
    for run in sets.chunk_by(|one, next| opcodes.get(one) == opcodes.get(next)) {
        match (run, opcodes.get(&run[0])) {
            ([only], Some(opcode)) => text += &format!(" {}:{opcode}", only.name()),
            ([first, .., last], Some(opcode)) => text += &format!(" {}-{}:{opcode}", first.name(), last.name()),
            _ => {}
        }
    }
    text
}
