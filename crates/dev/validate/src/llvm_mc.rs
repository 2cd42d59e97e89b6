//! LLVM's assembler for AMDGPU, on one module or on many at once.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::io;

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::Verdict;

/// Bounds the memory of a long run.
const MAX_REMEMBERED: usize = 1 << 23;
/// A branch reaches this many bytes, and code is shorter than its text.
const BRANCH_REACH: usize = 128 << 10;

#[derive(Clone, Copy)]
pub struct Module<'a> {
    pub processor: &'a str,
    /// Whether wave64 was asked for. A kernel's metadata tells that too, but a lone function does not.
    pub is_wave64: bool,
    pub text: &'a str,
}

pub struct Rejection {
    /// The module's index.
    pub module: usize,
    pub message: String,
}

impl Module<'_> {
    pub fn assemble(self) -> io::Result<Verdict> {
        assemble(&self.flags(), self.text)
    }

    fn flags(self) -> Vec<String> {
        let triple = if self.text.contains("amdhsa") { "amdgcn-amd-amdhsa" } else { "amdgcn" };
        let mut flags = vec![format!("-triple={triple}"), format!("-mcpu={}", self.processor)];
        if self.text.contains(":xnack-") {
            flags.push("-mattr=-xnack".into());
        }
        if self.is_wave64 || self.text.contains(".wavefront_size: 64") {
            flags.push("-mattr=+wavefrontsize64".into());
        }
        flags
    }
}

fn assemble(flags: &[String], text: &str) -> io::Result<Verdict> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("module.s"), text)?;
    let mut args: Vec<&str> = flags.iter().map(String::as_str).collect();
    args.extend(["-filetype=obj", "module.s", "-o", "module.o"]);
    crate::call("llvm-mc-22", &args, folder.path())
}

/// Assembles many modules for much less than one call each would cost.
///
/// Those with the same flags become one file, without the instructions that llvm-mc has accepted before with those
/// flags. That makes branches shorter, so a module in which one could be out of reach stays whole.
#[derive(Default)]
pub struct Assembler {
    /// The hash of each instruction that was accepted, with its flags.
    accepted: FxHashSet<u64>,
}

impl Assembler {
    pub fn assemble_together(&mut self, modules: &[Module<'_>]) -> io::Result<Vec<Rejection>> {
        if self.accepted.len() > MAX_REMEMBERED {
            self.accepted.clear();
        }
        let mut batches: BTreeMap<Vec<String>, Vec<usize>> = BTreeMap::new();
        for (index, module) in modules.iter().enumerate() {
            batches.entry(module.flags()).or_default().push(index);
        }
        let mut rejections = Vec::new();
        for (flags, members) in batches {
            let mut file = String::new();
            let mut included = FxHashSet::default();
            let mut is_new = |instruction: &str| {
                let hash = FxBuildHasher.hash_one((&flags, instruction));
                !self.accepted.contains(&hash) && included.insert(hash)
            };
            for &index in &members {
                append(&mut file, modules[index].text, index, &mut is_new);
            }
            let Err(complaint) = assemble(&flags, &file)? else {
                self.accepted.extend(included);
                continue;
            };
            let earlier = rejections.len();
            for index in members {
                if let Err(message) = modules[index].assemble()? {
                    rejections.push(Rejection { module: index, message });
                }
            }
            if rejections.len() == earlier {
                eprintln!("warning: these modules assemble only one by one, which is slow: {complaint}");
            }
        }
        Ok(rejections)
    }
}

/// Adds a module to a file, with its index at the end of each symbol that it defines.
fn append(file: &mut String, module: &str, index: usize, is_new: &mut dyn FnMut(&str) -> bool) {
    let is_boundary = |c: char| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '.' | '$');
    let (code, metadata) = module.split_at(module.find("\t.amdgpu_metadata").unwrap_or(module.len()));
    let labels = code.lines().filter_map(|line| Some(line.split_once(':')?.0));
    let defined: FxHashSet<&str> = labels.filter(|label| !label.contains(is_boundary)).collect();
    for line in code.lines() {
        let is_instruction = line.starts_with('\t') && !line.trim_start().starts_with('.');
        let may_go = is_instruction && code.len() < BRANCH_REACH;
        if may_go && !line.split(is_boundary).any(|word| defined.contains(word)) && !is_new(line) {
            continue;
        }
        for piece in line.split_inclusive(is_boundary) {
            let word = piece.trim_end_matches(is_boundary);
            *file += word;
            if defined.contains(word) {
                *file += &format!("_{index}");
            }
            *file += &piece[word.len()..];
        }
        file.push('\n');
    }
    *file += metadata;
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_batch_renames_symbols_and_drops_only_repeated_instructions() {
        let module = "f:\n\ts_nop 0\n.L1: ; loop\n\ts_nop 0\n\ts_branch .L1\n\ts_branch .L1\n\t.size f, .L1-f\n\t\t.end\n\t\t.end\n";
        let mut file = String::new();
        let mut seen = std::collections::BTreeSet::new();
        super::append(&mut file, module, 7, &mut |line| seen.insert(line.to_string()));
        assert_eq!(
            file,
            "f_7:\n\ts_nop 0\n.L1_7: ; loop\n\ts_branch .L1_7\n\ts_branch .L1_7\n\t.size f_7, .L1_7-f_7\n\t\t.end\n\t\t.end\n"
        );
    }
}
