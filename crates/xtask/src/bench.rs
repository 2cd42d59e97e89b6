//! Installs the peers, and runs the benchmarks.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::install::{conda_programs, debian_program};

pub(crate) fn run(shell: &Shell, args: &[String]) -> Result<()> {
    for (program, package) in
        [("clang-22", "clang-22"), ("llc-22", "llvm-22"), ("oclgrind-kernel", "oclgrind"), ("time", "time")]
    {
        debian_program(shell, program, package)?;
    }
    let libraries = conda_programs(shell, "device-libs", &["--no-deps", "rocm-device-libs=6.4.3"])?
        .with_file_name("lib/amdgcn/bitcode");
    cmd!(shell, "cargo build --release --package kernelscope-cli --package kernelscope-bench --bins --examples")
        .run()?;
    Ok(cmd!(shell, "target/release/examples/bench --device-libs {libraries} {args...}").run()?)
}
