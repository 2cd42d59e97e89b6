//! The native benchmarks. Each figure is a ratio to a peer in the same run.

mod compile;
mod executed;
mod interpreter;
mod operations;
mod process;
mod scaling;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};
use kernelscope::{Input, Options};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Measure {
    /// Time for each phase and target, in process
    Phases,
    /// Time and memory beside clang 22 for OpenCL C, and beside llc 22 for LLVM IR
    Peers,
    /// Instructions executed in the simulator, and occupancy, beside clang 22's code
    Executed,
    /// The interpreter beside Oclgrind
    Interpreter,
    /// Time for reading, checking, reducing, links, reports and examples, in process
    Operations,
    /// Time and memory at ten times the size, for each kind of large input
    Scaling,
    /// The phases again in Chromium, beside the native build
    Wasm,
    /// From opening the page to its first output, and the download, beside clang built for wasm
    Opening,
    /// From a keystroke to the screen, for each view
    Typing,
    /// From a click or an address to the result: links, the tools and the embed
    Actions,
    /// The page's memory over 10,000 edits
    Memory,
}

#[derive(Parser)]
struct Bench {
    /// A folder of .cl and .ll files, or one file
    folder: PathBuf,
    #[arg(long, value_delimiter = ',')]
    only: Vec<Measure>,
    /// Take only every Nth file
    #[arg(long, default_value_t = 1)]
    every: usize,
    /// Flags for both compilers, such as "-include prelude.h -w"
    #[arg(long, default_value = "", allow_hyphen_values = true)]
    flags: String,
    /// The folder of ROCm's device libraries, for clang
    #[arg(long)]
    device_libs: Option<PathBuf>,
}

struct Corpus {
    files: Vec<File>,
    flags: Vec<String>,
    options: Options,
    device_libs: Option<PathBuf>,
}

struct File {
    name: String,
    text: String,
}

impl File {
    fn read(path: &str) -> Option<File> {
        Some(File { name: path.into(), text: kernelscope::decode(&std::fs::read(path).ok()?) })
    }

    fn input(&self) -> Input<'_> {
        Input { name: &self.name, text: &self.text, includes: &|path| File::read(path).map(|file| file.text) }
    }
}

fn main() -> Result<()> {
    let bench = Bench::parse();
    let paths = walkdir::WalkDir::new(&bench.folder)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .map(|entry| entry.path().display().to_string());
    let corpus = Corpus {
        files: paths
            .filter(|path| path.ends_with(".cl") || path.ends_with(".ll"))
            .step_by(bench.every.max(1))
            .filter_map(|path| File::read(&path))
            .collect(),
        flags: shlex::split(&bench.flags).context("a quote in the flags is not closed")?,
        options: bench.flags.parse()?,
        device_libs: bench.device_libs,
    };
    for measure in
        Measure::value_variants().iter().filter(|measure| bench.only.is_empty() || bench.only.contains(measure))
    {
        match measure {
            Measure::Phases => compile::phases(&corpus),
            Measure::Peers => compile::peers(&corpus)?,
            Measure::Executed => executed::measure(&corpus)?,
            Measure::Interpreter => interpreter::measure()?,
            Measure::Operations => operations::measure(&corpus),
            Measure::Scaling => scaling::measure()?,
            // `cargo xtask bench` runs these from www/bench.
            Measure::Wasm | Measure::Opening | Measure::Typing | Measure::Actions | Measure::Memory => {}
        }
    }
    Ok(())
}
