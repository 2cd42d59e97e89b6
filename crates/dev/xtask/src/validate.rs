//! Hands the examples and the test kernels to each target's own assembler and validator.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::install::debian_program;

const FOLDERS: [&str; 2] = ["www/examples", "tests/execute"];
const PROCESSORS: [&str; 7] = ["gfx600", "gfx803", "gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1200"];

struct Tools {
    spirv_as: PathBuf,
    spirv_val: PathBuf,
    llvm_mc: PathBuf,
    hsail_asm: PathBuf,
}

pub(crate) fn run(shell: &Shell) -> Result<()> {
    let tools = Tools {
        spirv_as: debian_program(shell, "spirv-as", "spirv-tools")?,
        spirv_val: debian_program(shell, "spirv-val", "spirv-tools")?,
        llvm_mc: debian_program(shell, "llvm-mc-22", "llvm-22")?,
        hsail_asm: debian_program(shell, "HSAILasm", "hsail-tools")?,
    };
    cmd!(shell, "cargo build").run()?;
    let scratch = shell.create_temp_dir()?;
    let (mut passed, mut failed, mut refused) = (0, 0, 0);
    let files = FOLDERS.into_iter().filter_map(|folder| shell.read_dir(folder).ok()).flatten();
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "cl" || extension == "ll")) {
        for target in ["hsail", "spirv"].into_iter().chain(PROCESSORS) {
            let chosen = if PROCESSORS.contains(&target) { vec!["amdgpu", "--cpu", target] } else { vec![target] };
            let text = scratch.path().join(format!("module.{}", chosen[0]));
            let compiled = cmd!(shell, "target/debug/kernelscope compile {file} -o {text} --target {chosen...}")
                .quiet()
                .ignore_status()
                .output()?;
            // A diagnostic is a fair answer: an example may use what only one target has.
            if compiled.status.code() == Some(1) {
                refused += 1;
            } else if compiled.status.success() && tools.accept(shell, target, &text).is_ok() {
                passed += 1;
            } else {
                eprintln!("error: {} is not valid {target}", file.display());
                failed += 1;
            }
        }
    }
    println!("{passed} passed, {failed} failed, {refused} skipped");
    ensure!(failed == 0 && passed > 0, "some output is not valid");
    Ok(())
}

impl Tools {
    fn accept(&self, shell: &Shell, target: &str, text: &Path) -> Result<()> {
        let (Tools { spirv_as, spirv_val, llvm_mc, hsail_asm }, binary) = (self, text.with_extension("bin"));
        let module = shell.read_file(text)?;
        match target {
            "hsail" => cmd!(shell, "{hsail_asm} {text} -o {binary}").quiet().run()?,
            "spirv" => {
                let version = module.lines().find_map(|line| line.strip_prefix("; Version: ")).unwrap_or("1.2");
                cmd!(shell, "{spirv_as} --target-env spv{version} {text} -o {binary}").quiet().run()?;
                cmd!(shell, "{spirv_val} --target-env spv{version} {binary}").quiet().run()?;
            }
            processor => {
                let triple = if module.contains(".amdhsa_") { "amdgcn-amd-amdhsa" } else { "amdgcn" };
                let xnack = module.contains(":xnack-").then_some("-mattr=-xnack");
                cmd!(shell, "{llvm_mc} -triple={triple} -mcpu={processor} {xnack...} -filetype=null {text}")
                    .quiet()
                    .run()?;
            }
        }
        Ok(())
    }
}
