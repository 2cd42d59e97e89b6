//! Gives more room to buffers and `local` arguments whose size was left open, and says where the kernel needed it.
//!
//! A first guess of one element for each work-item is too little for many correct kernels. But an index that is off by
//! one looks just the same, so each argument that grew gets a warning at the access that overran it.

use ir::{Diagnostic, Result, Shape, Span};
use run::{Argument, Launch, Settings, Signature};

use super::{LaunchSpec, Report, Runner};

/// The elements for each work-item that are tried after the first guess.
const GROWTH: [u32; 5] = [4, 16, 64, 256, 1024];

pub(super) fn run(
    runner: &Runner,
    signature: &Signature,
    spec: &LaunchSpec,
    settings: &Settings<'_>,
) -> Result<Report> {
    let (small, shapes) = spec.resolve(signature, 1)?;
    let attempt = |launch: Launch| Report {
        outcome: runner.launch(&launch, settings),
        parameters: launch.parameters(signature),
        shapes: shapes.clone(),
        launch: Some(launch),
    };
    let first = attempt(small.clone());
    if !first.outcome.overran {
        return Ok(first);
    }
    let larger = GROWTH.iter().map_while(|&growth| spec.resolve(signature, growth).ok());
    let mut attempts = larger.take_while(|(launch, _)| *launch != small).map(|(launch, _)| attempt(launch));
    // If no size is enough the fault is real, and the first run shows it best.
    let Some(mut report) =
        attempts.find(|report| !report.outcome.overran).filter(|report| !report.outcome.has_failed())
    else {
        return Ok(first);
    };

    // All have grown together. Each in turn goes back to its first size, unless the kernel then fails.
    let mut warnings = Vec::new();
    for (index, original) in small.args.iter().enumerate() {
        let mut launch = report.launch.clone().expect("an attempt has its launch");
        let grown = std::mem::replace(&mut launch.args[index], original.clone());
        if grown == *original {
            continue;
        }
        let trial = attempt(launch);
        let Some(fault) = trial.outcome.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) else {
            report = trial;
            continue;
        };
        warnings.push(warning(&trial.parameters[index].name, &shapes[index], original, &grown, fault));
    }
    report.outcome.diagnostics.splice(..0, warnings);
    Ok(report)
}

fn warning(name: &str, shape: &Shape, from: &Argument, to: &Argument, fault: &Diagnostic) -> Diagnostic {
    let size = |argument: &Argument| match argument {
        &Argument::Local(bytes) => u64::from(bytes),
        _ => argument.contents().unwrap_or_default().len() as u64 / shape.size().max(1),
    };
    let (unit, example) = match to {
        Argument::Local(_) => ("bytes", size(to).to_string()),
        _ => ("elements", format!("iota({})", size(to))),
    };
    let message = format!(
        "'{name}' has no stated size, and grew from {} to {} {unit} because this access is beyond its end",
        size(from),
        size(to)
    );
    let warning = Diagnostic { notes: fault.notes.clone(), ..Diagnostic::warning(fault.span, message) };
    warning.with_note(Span::NONE, format!("state its size, as in {example}, to have its bounds checked"))
}
