//! What `kernelscope compile`, `opt` and `run` do, without their flags and their files.
//!
//! The command line and `RUN:` lines both call these, and the page runs kernels through them, so all give the same
//! output and diagnostics.
//!
//! ```
//! use kernelscope::{Input, Options, Target, Trace, command};
//!
//! let input = Input::new("k.cl", "kernel void k(global int *p) { *p = q; }");
//! let compiled = command::compile(input, &Options::default(), Target::Spirv, &mut Trace::default());
//! assert!(compiled.output.is_none() && compiled.diagnostics[0].message.contains("'q'"));
//! ```

use crate::running::{Engine, Launch, LaunchSpec, Report, Runner, Settings, compare};
use crate::{Diagnostic, Input, OptionError, Options, Output, Program, Sources, Target, Trace};

pub struct Compiled {
    /// `None` if there is an error.
    pub output: Option<Output>,
    /// Those of the front end, and then those of the back end.
    pub diagnostics: Vec<Diagnostic>,
    pub sources: Sources,
}

pub fn compile(input: Input<'_>, options: &Options, target: Target, trace: &mut Trace) -> Compiled {
    finish(Program::build_traced(input, options, trace), options, target, trace)
}

/// Runs just these passes, and prints the IR. Each entry may be a list, in the syntax of LLVM's `-passes`.
pub fn opt(input: Input<'_>, options: &Options, passes: &[String]) -> Compiled {
    let passes: Vec<String> = passes.iter().flat_map(|list| crate::invocation::pipeline(list)).collect();
    let names: Vec<&str> = passes.iter().map(String::as_str).collect();
    finish(Program::with_passes(input, options, &names), options, Target::Ir, &mut Trace::default())
}

fn finish(mut program: Program, options: &Options, target: Target, trace: &mut Trace) -> Compiled {
    if !program.is_valid() {
        return Compiled { output: None, diagnostics: program.diagnostics, sources: program.sources };
    }
    let mut diagnostics = std::mem::take(&mut program.diagnostics);
    let (result, sources) = program.into_output(target, options, trace);
    match &result {
        Ok(output) => diagnostics.extend_from_slice(&output.warnings),
        Err(error) => diagnostics.push(error.clone()),
    }
    Compiled { output: result.ok(), diagnostics, sources }
}

/// What to run a kernel on, and with which launch.
pub enum Method<'a> {
    On(Engine, &'a LaunchSpec),
    /// With a launch that states every byte.
    Exactly(Engine, Launch),
    /// The assembly, if there is one, takes the place of ours.
    Compare(&'a LaunchSpec, Option<Input<'a>>),
}

pub struct Ran {
    /// The diagnostics refer to its sources.
    pub runner: Runner,
    /// Empty if the source has an error.
    pub report: Report,
    /// Those of compiling, and then those of running.
    pub diagnostics: Vec<Diagnostic>,
}

/// The engine that `run --target` stands for.
pub fn engine(target: Target) -> Result<Engine, OptionError> {
    match target {
        Target::Ir => Ok(Engine::Interpreter),
        Target::Amdgpu => Ok(Engine::Simulator),
        _ => Err(OptionError::Usage("only the targets ir and amdgpu can be run".into())),
    }
}

pub fn run(input: Input<'_>, options: &Options, method: Method<'_>, settings: &Settings<'_>) -> Ran {
    match method {
        Method::On(engine, spec) => run_on(Runner::new(input, options, engine), |runner| runner.run(spec, settings)),
        Method::Exactly(engine, launch) => {
            run_on(Runner::new(input, options, engine), |runner| runner.run_exact(launch, settings))
        }
        Method::Compare(spec, assembly) => {
            let comparison = compare(input, options, spec, assembly, settings);
            Ran { runner: comparison.runner, report: comparison.reference, diagnostics: comparison.diagnostics }
        }
    }
}

fn run_on(runner: Runner, launch: impl FnOnce(&Runner) -> Report) -> Ran {
    let report = if runner.is_ready() { launch(&runner) } else { Report::default() };
    let diagnostics = [&runner.diagnostics[..], &report.outcome.diagnostics].concat();
    Ran { runner, report, diagnostics }
}
