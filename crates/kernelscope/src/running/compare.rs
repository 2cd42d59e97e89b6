//! Runs the unoptimised IR, the optimised IR and the assembly on one launch, and finds the pass at fault if
//! they differ.

use ir::{BinaryOp, CastOp, Diagnostic, Function, Op, Span};

use super::{Engine, LaunchSpec, Machine, Report, Runner, Settings};
use crate::{Input, Options, Program, Target, Trace};

pub struct Comparison {
    /// Of the stage that failed, or else of the last one. Diagnostics refer to its sources.
    pub runner: Runner,
    /// The unoptimised run.
    pub reference: Report,
    /// The warnings of that run, and an error if the stages differ or one fails.
    pub diagnostics: Vec<Diagnostic>,
    /// A later stage did start, and then failed or gave other results.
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
    let Some(judge) = Judge::new(&reference, settings) else {
        return Comparison { runner, reference, diagnostics, disagrees: false };
    };
    let Verdict { stage, failure, disagrees } = judge.later_stages(input, options, assembly);
    let is_ours = assembly.is_none() || matches!(stage.machine, Some(Machine::Interpreter(_)));
    let blame = (disagrees && is_ours).then(|| judge.blame(input, options));
    diagnostics
        .extend(failure.map(|error| blame.into_iter().fold(error, |error, note| error.with_note(Span::NONE, note))));
    Comparison { runner: stage, reference, diagnostics, disagrees }
}

/// Whether the stages disagree on a kernel that is well defined. It spends no time on finding the pass at fault.
pub(crate) fn disagrees(input: Input<'_>, options: &Options, spec: &LaunchSpec, settings: &Settings<'_>) -> bool {
    let (runner, reference) = run_unoptimized(input, options, spec, settings);
    let is_defined = reference.outcome.diagnostics.is_empty()
        && matches!(&runner.machine, Some(Machine::Interpreter(module)) if !module.functions.values().any(sees_addresses));
    is_defined
        && Judge::new(&reference, settings).is_some_and(|judge| judge.later_stages(input, options, None).disagrees)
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
    failure: Option<Diagnostic>,
    disagrees: bool,
}

/// Holds later stages to the unoptimised run.
struct Judge<'a> {
    reference: &'a Report,
    launch: &'a run::Launch,
    settings: &'a Settings<'a>,
}

impl<'a> Judge<'a> {
    /// There is none if the reference failed.
    fn new(reference: &'a Report, settings: &'a Settings<'a>) -> Option<Judge<'a>> {
        let launch = reference.launch.as_ref().filter(|_| !reference.outcome.has_failed())?;
        Some(Judge { reference, launch, settings })
    }

    /// Runs the optimised IR, and then the assembly.
    fn later_stages(&self, input: Input<'_>, options: &Options, assembly: Option<Input<'_>>) -> Verdict {
        let program = Program::build(input, options);
        let mut verdict = self.verdict(Runner::for_program(&program, options, Engine::Interpreter), "the optimised IR");
        if verdict.failure.is_some() {
            return verdict;
        }
        let Some(assembly) = assembly else {
            return self.verdict(Runner::for_program(&program, options, Engine::Simulator), "the assembly");
        };
        verdict.stage.machine = None;
        verdict.stage.load_assembly(assembly.name, assembly.text, program.processor(options));
        self.verdict(verdict.stage, "the assembly")
    }

    fn verdict(&self, stage: Runner, name: &str) -> Verdict {
        let report = self.run(&stage);
        let failure = self.difference(&report, name);
        let disagrees = failure.is_some() && stage.is_ready() && report.outcome.instructions > 0;
        Verdict { stage, failure, disagrees }
    }

    fn run(&self, runner: &Runner) -> Report {
        let (parameters, shapes) = (self.reference.parameters.clone(), self.reference.shapes.clone());
        Report { launch: None, outcome: runner.launch(self.launch, self.settings), parameters, shapes }
    }

    fn agrees(&self, runner: &Runner) -> bool {
        self.difference(&self.run(runner), "").is_none()
    }

    fn difference(&self, report: &Report, stage: &str) -> Option<Diagnostic> {
        let fault = report.outcome.diagnostics.iter().find(|diagnostic| diagnostic.is_error()).cloned();
        fault.or_else(|| {
            self.first_mismatch(report).map(|mismatch| {
                Diagnostic::error(Span::NONE, format!("{stage} differs from the unoptimised IR: {mismatch}"))
            })
        })
    }

    fn first_mismatch(&self, report: &Report) -> Option<String> {
        // Work-items may print in any order.
        let [printed, expected] = [report, self.reference]
            .map(|report| report.outcome.printed.lines().collect::<std::collections::BTreeSet<_>>());
        let in_buffers =
            self.reference.buffers().zip(report.buffers()).find_map(|((_, parameter, expected), (.., actual))| {
                let mut cells =
                    (0..expected.rows()).flat_map(|row| (0..expected.columns().len()).map(move |column| (row, column)));
                let (row, column) = cells.find(|&(row, column)| !expected.agrees_with(&actual, row, column))?;
                let path = expected.columns().nth(column)?;
                Some(format!(
                    "{}[{row}]{path} is {}, not {}",
                    parameter.name,
                    actual.text(row, column),
                    expected.text(row, column)
                ))
            });
        in_buffers.or_else(|| {
            printed.symmetric_difference(&expected).next().map(|line| format!("only one of them prints '{line}'"))
        })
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
        let cures = |pass: &&str| {
            let without = Options {
                disabled_passes: [&options.disabled_passes[..], &[pass.to_string()]].concat(),
                ..options.clone()
            };
            self.agrees(&Runner::for_program(&program, &without, Engine::Simulator))
        };
        let cure =
            trace.steps[snapshots.len()..].iter().filter(|step| step.is_optional).map(|step| step.pass).find(cures);
        cure.map_or("the IR is right throughout, so the fault is in the machine passes".into(), |pass| {
            format!("the results are right without the pass '{pass}'")
        })
    }
}
