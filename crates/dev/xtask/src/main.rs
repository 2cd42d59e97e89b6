//! `cargo xtask`: each task installs what it lacks, and then does its job.

mod bench;
mod install;
mod isa;
mod releases;
mod reorder;
mod site;
mod validate;
mod wasm;

use anyhow::Result;
use clap::Parser;
use xshell::{Shell, cmd};

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Builds the playground, and serves it on loopback
    Serve {
        #[arg(long, default_value_t = 8080)]
        port: u16,
    },
    /// Runs the formatters, the linters and all tests
    Test,
    /// Writes the static site to dist/
    Dist {
        /// Leave out dist/releases, where each tagged version is built too
        #[arg(long)]
        alone: bool,
    },
    /// Writes the npm package's tarball to target/
    Pack,
    /// Builds the WebAssembly package, as wasm-pack.toml says
    Wasm,
    /// Passes the examples and test kernels through the targets' own tools; see `cargo xtask validate -- --help`
    Validate {
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        args: Vec<String>,
    },
    /// Writes the table of AMDGPU instructions from what llvm-mc accepts
    Isa {
        /// Fail if the table would change
        #[arg(long)]
        check: bool,
    },
    /// Measures speed, size and code quality beside the peers: `bench FOLDER [--only MEASURE,...] [--flags FLAGS]`
    Bench {
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        args: Vec<String>,
    },
    /// Checks random programs for wrong code; see `cargo xtask hunt -- --help`
    Hunt {
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        args: Vec<String>,
    },
}

fn main() -> Result<()> {
    let shell = Shell::new()?;
    shell.change_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../.."));
    match Task::parse() {
        Task::Serve { port } => site::serve(&shell, port),
        Task::Test => test(&shell),
        Task::Dist { alone: true } => site::build(&shell),
        Task::Dist { alone: false } => site::build(&shell).and_then(|()| releases::add_to_site(&shell)),
        Task::Pack => site::pack(&shell),
        Task::Wasm => wasm::build(&shell),
        Task::Validate { args } => validate::run(&shell, &args),
        Task::Isa { check } => isa::run(&shell, check),
        Task::Bench { args } => bench::run(&shell, &args),
        Task::Hunt { args } => validate::hunt(&shell, "checked", &args),
    }
}

fn test(shell: &Shell) -> Result<()> {
    install::rust_components(shell)?;
    cmd!(shell, "cargo fmt --all --check").run()?;
    cmd!(shell, "cargo clippy --workspace --all-targets --locked -- --deny warnings").run()?;
    cmd!(shell, "cargo test --workspace --locked").run()?;
    isa::run(shell, true)?;
    validate::run(shell, &[])?;
    // For so few programs, an optimised build would cost more than it saves.
    validate::hunt(shell, "dev", &["--count=100".into()])?;
    site::test(shell)
}
