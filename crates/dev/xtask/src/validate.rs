//! Installs the targets' own tools, and starts the programs that hand our output to them.

use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::install::{conda_programs, debian_program};

/// Debian's PoCL reads no SPIR-V.
const POCL_VERSION: &str = "7.1";

pub(crate) fn run(shell: &Shell, args: &[String]) -> Result<()> {
    debian_program(shell, "spirv-val", "spirv-tools")?;
    debian_program(shell, "HSAILasm", "hsail-tools")?;
    let path = path_with_llvm_mc(shell)?;
    let programs = conda_programs(shell, &format!("pocl-{POCL_VERSION}"), &[&format!("pocl-cpu={POCL_VERSION}")])?;
    let command = cmd!(shell, "cargo run --locked --package kernelscope-validate --example validate -- {args...}")
        .env("PATH", path)
        .env("OPENCL_DYLIB_PATH", programs.with_file_name("lib").join("libOpenCL.so.1"))
        .env("OCL_ICD_VENDORS", programs.with_file_name("etc").join("OpenCL/vendors"))
        .env("POCL_CACHE_DIR", shell.current_dir().join("target/pocl"));
    Ok(command.run()?)
}

pub(crate) fn hunt(shell: &Shell, profile: &str, args: &[String]) -> Result<()> {
    let path = path_with_llvm_mc(shell)?;
    let command =
        cmd!(shell, "cargo run --profile {profile} --package kernelscope-generator --example hunt -- {args...}");
    Ok(command.env("PATH", path).run()?)
}

/// Takes conda-forge's where the system's packages have none that is new enough.
fn path_with_llvm_mc(shell: &Shell) -> Result<std::ffi::OsString> {
    let mut folders: Vec<PathBuf> = std::env::split_paths(&shell.var_os("PATH").unwrap_or_default()).collect();
    if debian_program(shell, "llvm-mc-22", "llvm-22").is_err() {
        folders.push(conda_programs(shell, "llvm-22", &["llvm-tools=22"])?);
    }
    Ok(std::env::join_paths(folders)?)
}
