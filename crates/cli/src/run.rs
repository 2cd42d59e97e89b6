//! `kernelscope run`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use kernelscope::command::{self, Method, Ran};
use kernelscope::running::{LaunchSpec, Report, Runner, Settings};
use kernelscope::{Options, Target};

use crate::io::{self, File};
use crate::progress::Progress;
use crate::{Outcome, launch_file};

pub(crate) const LAUNCH_FLAGS: &str = "\
Launch flags; whatever is left out follows from the kernel's signature:
  --global SIZES, --local SIZES, --offset SIZES
                              Such as 1024 or 16x16
  --arg NAME=VALUE            A parameter by name or index. The value is a number, a list such as 1,2,3,
                              a struct such as {x=1,y=2}, or zeros, ones, iota or random, with an optional
                              size as in iota(256). A type can come first: float:1,2,3. With & a pointer or a
                              64-bit integer gets a buffer: {data=&iota(8),n=8}

The compiler flags of `kernelscope compile --help` apply too.";

#[derive(clap::Args)]
pub(crate) struct Run {
    /// OpenCL C or LLVM IR to interpret, or AMDGPU assembly to simulate
    file: PathBuf,
    /// With `amdgpu`, compile the source and simulate the result
    #[arg(long, value_parser = crate::compile::target_parser(), default_value = "ir")]
    target: Target,
    /// A launch with every byte stated, as JSON
    #[arg(long, value_name = "LAUNCH.json")]
    launch: Option<PathBuf>,
    /// Run the unoptimised IR, the optimised IR and the assembly, and say where they differ
    #[arg(long, conflicts_with_all = ["launch", "target"])]
    compare: bool,
    /// Compare with this assembly, such as clang's, in place of ours
    #[arg(long, value_name = "FILE.s", requires = "compare")]
    assembly: Option<PathBuf>,
    /// Print each buffer's bytes and the instruction count as JSON
    #[arg(long)]
    json: bool,
    /// Print how often the simulator ran each line, and with what share of its lanes
    #[arg(long, conflicts_with = "json")]
    counts: bool,
    /// The most instructions to run
    #[arg(long, default_value_t = Settings::default().budget)]
    budget: u64,
}

impl Run {
    pub(crate) fn run(&self, options: &Options, spec: &LaunchSpec) -> Outcome {
        let file = File::read(&self.file)?;
        let progress = Progress::new();
        let settings = Settings {
            budget: self.budget,
            progress: &|done| progress.show(&format!("running: {:.0}%", 100.0 * done)),
            ..Settings::default()
        };
        let assembly = self.assembly.as_deref().map(File::read).transpose()?;
        let engine = command::engine(self.target)?;
        let method = match &self.launch {
            Some(path) => Method::Exactly(engine, launch_file::read(&File::read_at_most(path, launch_file::MAX_MIB)?)?),
            None if self.compare => Method::Compare(spec, assembly.as_ref().map(File::input)),
            None => Method::On(engine, spec),
        };
        let Ran { runner, report, diagnostics } = command::run(file.input(), options, method, &settings);
        progress.clear();
        if report.launch.is_some() {
            io::print(&if self.json { launch_file::results(&report.outcome) } else { report.to_string() })?;
            if self.counts {
                io::print(&counts(&runner, &report))?;
            }
        }
        io::report(&diagnostics, &runner.sources)
    }
}

fn counts(runner: &Runner, report: &Report) -> String {
    let mut by_kind = BTreeMap::new();
    let mut text = String::new();
    for count in &report.outcome.counts {
        *by_kind.entry(count.kind).or_insert(0) += count.executions;
        let line = runner.sources.locate(count.span).map_or("", |location| &location.file.text[location.range]);
        text += &format!("{:>10} {:>4.0}%  {line}\n", count.executions, 100.0 * count.lane_use);
    }
    text.extend(by_kind.into_iter().map(|(kind, total)| format!("{total:>10} {}\n", kind.name())));
    text + &format!("{:>10} in all\n", report.outcome.instructions)
}
