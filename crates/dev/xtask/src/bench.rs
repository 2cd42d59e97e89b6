//! Installs the peers, and runs the benchmarks.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::install::{conda_programs, debian_program};
use crate::site;

const BROWSER_MEASURES: [&str; 5] = ["wasm", "opening", "typing", "actions", "memory"];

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
    let native = "target/release/examples/bench";
    cmd!(shell, "{native} --device-libs {libraries} {args...}").run()?;

    let names_browser = |arg: &String| arg.split([',', '=']).any(|name| BROWSER_MEASURES.contains(&name));
    let is_all = !args.iter().any(|arg| arg.starts_with("--only") || matches!(arg.as_str(), "-h" | "--help"));
    if is_all || args.iter().any(names_browser) {
        site::build(shell)?;
        site::chromium(shell)?;
        site::install_packages(shell, "www/bench")?;
        cmd!(shell, "node www/bench/main.js --native {native} {args...}").run()?;
    }
    Ok(())
}
