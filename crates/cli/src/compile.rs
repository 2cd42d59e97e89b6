//! `kernelscope compile` and `kernelscope opt`.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Instant;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use kernelscope::command::{self, Compiled};
use kernelscope::{Options, Target, Trace};

use crate::io::{self, Destination, File};
use crate::{Failure, Outcome, facts};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("facts").args(["print_after", "times", "resources"]))]
pub(crate) struct Compile {
    /// OpenCL C or LLVM IR; `-` is standard input
    file: PathBuf,
    #[arg(long, value_parser = target_parser())]
    target: Target,
    /// Print the code as it is after each run of this pass, or with `all`, after each pass that changes it
    #[arg(long, value_name = "PASS")]
    print_after: Option<String>,
    /// Print each pass with its time, not the code
    #[arg(long)]
    times: bool,
    /// Print each AMDGPU function's registers, memory and occupancy, not the code
    #[arg(long)]
    resources: bool,
    /// Print the passes, times or resources as JSON
    #[arg(long, requires = "facts")]
    json: bool,
    /// Check the compiler's own invariants after each pass
    #[arg(long)]
    verify: bool,
    #[command(flatten)]
    destination: Destination,
}

pub(crate) fn target_parser() -> impl TypedValueParser<Value = Target> {
    PossibleValuesParser::new(Target::ALL.map(Target::name))
        .try_map(|name| Target::from_name(&name).ok_or("unknown target"))
}

fn milliseconds() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64() * 1000.0
}

impl Compile {
    pub(crate) fn run(&self, options: &Options) -> Outcome {
        if self.resources && self.target != Target::Amdgpu {
            return Err(Failure::Usage("--resources needs --target amdgpu".into()));
        }
        let file = File::read(&self.file)?;
        let mut trace =
            if self.times || self.print_after.is_some() { Trace::timed(milliseconds) } else { Trace::default() };
        trace.keeps_text = self.print_after.is_some();
        trace.verifies |= self.verify;
        let Compiled { output, diagnostics, sources } =
            command::compile(file.input(), options, self.target, &mut trace);
        let reported = io::report(&diagnostics, &sources);
        // The passes before one that failed have something to show.
        if let Some(pass) = &self.print_after {
            match facts::snapshots(&trace, pass, self.json) {
                Ok(text) => self.destination.write(&text)?,
                Err(usage) => return reported.and(Err(usage)),
            }
        }
        let output = output.ok_or(Failure::Reported)?;
        match self.print_after {
            Some(_) => Ok(()),
            None if self.times => self.destination.write(&facts::times(&trace, self.json)),
            None if self.resources => self.destination.write(&facts::resources(&output, &sources, self.json)),
            None => self.destination.write(output.listing.text()),
        }
    }
}

#[derive(clap::Args)]
pub(crate) struct Opt {
    /// OpenCL C or LLVM IR; `-` is standard input
    file: PathBuf,
    #[arg(long, value_delimiter = ',', value_name = "NAME,...", long_help = pass_list())]
    passes: Vec<String>,
    #[command(flatten)]
    destination: Destination,
}

fn pass_list() -> String {
    format!("The passes to run, in order: {}", kernelscope::pass_names().collect::<Vec<_>>().join(", "))
}

impl Opt {
    pub(crate) fn run(&self, options: &Options) -> Outcome {
        let file = File::read(&self.file)?;
        let Compiled { output, diagnostics, sources } = command::opt(file.input(), options, &self.passes);
        io::report(&diagnostics, &sources)?;
        self.destination.write_in_place(&self.file, output.ok_or(Failure::Reported)?.listing.text())
    }
}
