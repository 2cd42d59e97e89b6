//! Runs the unoptimised IR, the optimised IR and the assembly on one launch, and finds the pass at fault if
//! they differ.

use ir::{BinaryOp, CastOp, Diagnostic, Function, Op, Span};

use super::difference::{Likeness, Reference};
use super::{Engine, LaunchSpec, Machine, Races, Report, Runner, Settings};
use crate::{Input, Options, Program, Target, Trace};

pub struct Comparison {
    /// Of the stage that failed, or else of the last one. Diagnostics refer to its sources.
    pub runner: Runner,
    /// The unoptimised run.
    pub reference: Report,
    /// The warnings of that run, and an error if the stages differ, one fails, or a race makes their results mean nothing.
    pub diagnostics: Vec<Diagnostic>,
    /// A later stage did start, and then failed or gave other results, with no fault of the kernel's in sight.
    pub disagrees: bool,
}

/// `assembly`, such as clang's for the same source, takes the place of ours.
pub fn compare(
    input: Input<'_>,
    options: &Options,
    spec: &LaunchSpec,
    assembly: Option<Input<'_>>,
    settings: &Settings<'_>,
) -> Comparison {
    let (runner, reference) = run_unoptimized(input, options, spec, settings);
    let mut diagnostics = [&runner.diagnostics[..], &reference.outcome.diagnostics].concat();
    if reference.outcome.races == Races::Found {
        let message = "the results were not compared: with a data race they depend on the order of the work-items";
        diagnostics.push(Diagnostic::error(Span::NONE, message));
        return Comparison { runner, reference, diagnostics, disagrees: false };
    }
    let Some(judge) = Judge::new(&runner, &reference, settings) else {
        return Comparison { runner, reference, diagnostics, disagrees: false };
    };
    let Verdict { stage, finding, disagrees } = judge.later_stages(input, options, assembly);
    let is_ours = assembly.is_none() || matches!(stage.machine, Some(Machine::Interpreter(_)));
    let cause =
        || doubts(&runner, &reference).map(String::from).or_else(|| is_ours.then(|| judge.blame(input, options)));
    diagnostics.extend(finding.map(|finding| match disagrees.then(cause).flatten() {
        Some(note) => finding.with_note(Span::NONE, note),
        None => finding,
    }));
    let disagrees = disagrees && !reference.outcome.is_undefined;
    Comparison { runner: stage, reference, diagnostics, disagrees }
}

/// The error, if the stages disagree on a kernel that is well defined. It spends no time on finding the pass at fault.
pub(crate) fn disagreement(
    input: Input<'_>,
    options: &Options,
    spec: &LaunchSpec,
    assembly: Option<Input<'_>>,
    settings: &Settings<'_>,
) -> Option<Diagnostic> {
    let (runner, reference) = run_unoptimized(input, options, spec, settings);
    let is_defined = doubts(&runner, &reference).is_none();
    let judge = Judge::new(&runner, &reference, settings).filter(|_| is_defined)?;
    let verdict = judge.later_stages(input, options, assembly);
    verdict.finding.filter(|_| verdict.disagrees)
}

impl Runner {
    fn has_function(&self, test: fn(&Function) -> bool) -> bool {
        matches!(&self.machine, Some(Machine::Interpreter(module)) if module.functions.values().any(test))
    }
}

/// Why a correct compiler might give other results than the reference run.
fn doubts(runner: &Runner, reference: &Report) -> Option<&'static str> {
    if reference.outcome.is_undefined {
        Some("the kernel has undefined behaviour, which may be the cause; fix what the warnings name first")
    } else if reference.outcome.races != Races::NoneFound {
        Some("a data race may be the cause, since not all were checked; try a smaller launch")
    } else if runner.has_function(sees_addresses) {
        Some("the kernel turns a pointer into a number, which may be the cause: each machine has its own addresses")
    } else {
        None
    }
}

/// Whether a pointer becomes a number, other than to measure a distance. Each machine has its own addresses.
fn sees_addresses(func: &Function) -> bool {
    let mut users = func.all_insts().filter(|&inst| func.op(inst) != Op::Binary(BinaryOp::Sub));
    users.any(|inst| func.args(inst).iter().any(|&arg| func.op(arg) == Op::Cast(CastOp::PtrToInt)))
}

fn run_unoptimized(
    input: Input<'_>,
    options: &Options,
    spec: &LaunchSpec,
    settings: &Settings<'_>,
) -> (Runner, Report) {
    let runner = Runner::new(input, &Options { optimize: false, ..options.clone() }, Engine::Interpreter);
    let report = if runner.is_ready() { runner.run(spec, settings) } else { Report::default() };
    (runner, report)
}

struct Verdict {
    /// The stage that failed, or else the last one.
    stage: Runner,
    /// An error, or a warning of a difference that rounding explains.
    finding: Option<Diagnostic>,
    disagrees: bool,
}

/// Holds later stages to the unoptimised run.
struct Judge<'a> {
    reference: Reference<'a>,
}

impl<'a> Judge<'a> {
    /// There is none if the reference failed.
    fn new(runner: &'a Runner, report: &'a Report, settings: &'a Settings<'a>) -> Option<Judge<'a>> {
        let flushes = runner.has_function(|func| func.attributes.subnormals.flushes_float);
        let has_run = report.launch.is_some() && !report.outcome.has_failed();
        has_run.then(|| Judge { reference: Reference::new(runner, report, settings, flushes) })
    }

    /// Runs the optimised IR, and then the assembly.
    fn later_stages(&self, input: Input<'_>, options: &Options, assembly: Option<Input<'_>>) -> Verdict {
        let program = Program::build(input, options);
        let optimized = self.verdict(Runner::for_program(&program, options, Engine::Interpreter), "the optimised IR");
        if optimized.finding.as_ref().is_some_and(Diagnostic::is_error) {
            return optimized;
        }
        let stage = match assembly {
            None => Runner::for_program(&program, options, Engine::Simulator),
            Some(assembly) => {
                let mut stage = Runner { machine: None, ..optimized.stage };
                stage.load_assembly(assembly.name, assembly.text, program.processor(options));
                stage
            }
        };
        let last = self.verdict(stage, "the assembly");
        Verdict { finding: last.finding.or(optimized.finding), ..last }
    }

    fn verdict(&self, stage: Runner, name: &str) -> Verdict {
        let report = self.reference.run_on(&stage);
        let finding = self.finding(&report, name);
        let has_started = stage.is_ready() && report.outcome.instructions > 0;
        Verdict { disagrees: has_started && finding.as_ref().is_some_and(Diagnostic::is_error), stage, finding }
    }

    fn agrees(&self, runner: &Runner) -> bool {
        !self.finding(&self.reference.run_on(runner), "").is_some_and(|finding| finding.is_error())
    }

    fn finding(&self, report: &Report, stage: &str) -> Option<Diagnostic> {
        if let Some(fault) = report.outcome.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
            return Some(fault.clone());
        }
        match self.reference.likeness(report) {
            Likeness::Same => None,
            Likeness::WithinRounding(place) => {
                let message =
                    format!("{stage} differs from the unoptimised IR, but no more than rounding can: {place}");
                let note = "this result depends on how fused multiply-adds or inexact functions are rounded";
                Some(Diagnostic::warning(Span::NONE, message).with_note(Span::NONE, note))
            }
            Likeness::Different(place) => {
                Some(Diagnostic::error(Span::NONE, format!("{stage} differs from the unoptimised IR: {place}")))
            }
        }
    }

    /// Bisects the IR's passes on the interpreter. Past those, it tries leaving each optional pass out.
    fn blame(&self, input: Input<'_>, options: &Options) -> String {
        let mut trace = Trace::timed(|| 0.0);
        trace.keeps_modules = true;
        let program = Program::build_traced(input, options, &mut trace);
        _ = program.emit_traced(Target::Amdgpu, options, &mut trace);
        let mut runner = Runner::for_program(&program, options, Engine::Interpreter);
        let snapshots: Vec<_> =
            trace.steps.iter().filter_map(|step| Some((step.pass, step.module.as_ref()?))).collect();
        // The interpreter has no meaning for a target's own intrinsics.
        let is_portable = |module: &ir::Module| module.functions.values().all(ir::Function::has_body);
        let snapshots =
            &snapshots[..snapshots.iter().rposition(|(_, module)| is_portable(module)).map_or(0, |last| last + 1)];
        let first_wrong = snapshots.partition_point(|&(_, module)| {
            runner.machine = Some(Machine::Interpreter(module.clone()));
            self.agrees(&runner)
        });
        if let Some((pass, _)) = snapshots.get(first_wrong) {
            return format!(
                "the results first go wrong after the pass '{pass}', step {} of the pipeline",
                first_wrong + 1
            );
        }
        let is_culprit = |pass: &&str| {
            let without = Options {
                disabled_passes: [&options.disabled_passes[..], &[pass.to_string()]].concat(),
                ..options.clone()
            };
            self.agrees(&Runner::for_program(&program, &without, Engine::Simulator))
        };
        let culprit = trace.steps[snapshots.len()..]
            .iter()
            .filter(|step| step.is_optional)
            .map(|step| step.pass)
            .find(is_culprit);
        culprit.map_or("the IR is right throughout, so the fault is in the machine passes".into(), |pass| {
            format!("the results are right without the pass '{pass}'")
        })
    }
}
