//! `kernelscope compile` and `kernelscope opt`.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Instant;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use kernelscope::{Options, Program, Target, Trace};

use crate::io::{self, Destination, File};
use crate::{Failure, Outcome};

#[derive(clap::Args)]
pub(crate) struct Compile {
    /// OpenCL C or LLVM IR; `-` is standard input
    file: PathBuf,
    #[arg(long, value_parser = target_parser())]
    target: Target,
    /// Print the code as it is after each run of this pass, or with `all`, after each pass that changes it
    #[arg(long, value_name = "PASS")]
    print_after: Option<String>,
    /// Print each pass with its time, not the code
    #[arg(long, conflicts_with = "print_after")]
    times: bool,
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
        let file = File::read(&self.file)?;
        let mut trace =
            if self.times || self.print_after.is_some() { Trace::timed(milliseconds) } else { Trace::default() };
        trace.keeps_text = self.print_after.is_some();
        trace.verifies |= self.verify;
        let program = Program::build_traced(file.input(), options, &mut trace);
        io::report(&program.diagnostics, &program.sources)?;
        let output = program.emit_traced(self.target, options, &mut trace);
        if let Some(pass) = &self.print_after {
            self.destination.write(&snapshots(&trace, pass)?)?;
        }
        let output = io::reported(output, &program.sources)?;
        match self.print_after {
            Some(_) => Ok(()),
            None if self.times => self.destination.write(&times(&trace)),
            None => self.destination.write(output.listing.text()),
        }
    }
}

fn snapshots(trace: &Trace, pass: &str) -> Outcome<String> {
    let mut steps: Vec<_> =
        trace.steps.iter().filter_map(|step| Some((step.pass, step.text.as_ref()?.text()))).collect();
    if pass == "all" {
        steps.dedup_by_key(|(_, text)| *text);
    } else {
        steps.retain(|&(name, _)| name == pass);
    }
    if steps.is_empty() {
        return Err(Failure::Usage(format!("the pipeline has no pass '{pass}'; --times lists its passes")));
    }
    Ok(steps.iter().map(|(name, text)| format!("; *** after {name} ***\n{text}")).collect())
}

fn times(trace: &Trace) -> String {
    let total = ("total", trace.steps.iter().map(|step| step.milliseconds).sum());
    let rows = trace.steps.iter().map(|step| (step.pass, step.milliseconds)).chain([total]);
    rows.map(|(pass, milliseconds)| format!("{milliseconds:9.3} ms  {pass}\n")).collect()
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
        let names: Vec<&str> = self.passes.iter().map(String::as_str).filter(|name| !name.is_empty()).collect();
        let program = Program::with_passes(file.input(), options, &names);
        io::report(&program.diagnostics, &program.sources)?;
        self.destination.write(io::reported(program.ir(), &program.sources)?.text())
    }
}
