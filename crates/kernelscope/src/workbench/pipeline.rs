//! The passes between the source and a target: their times, and what each one changed.

use serde::Serialize;

use super::{Code, Diff, Request, diff};
use crate::{Program, Trace};

/// A browser's clock ticks more slowly than most passes run, so the pipeline repeats for this long.
const TIMING_MILLISECONDS: f64 = 20.0;
const MAX_TIMING_ROUNDS: u32 = 200;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct PassRow {
    pub name: &'static str,
    pub is_optional: bool,
    pub has_run: bool,
    pub has_changed: bool,
    pub milliseconds: f64,
    /// How many lines hold the tracked text after this pass.
    pub matches: u32,
}

/// The pipeline as far as it gets. With nothing `tracked`, every line that is not blank matches.
pub fn passes(request: &Request, tracked: &str, clock: fn() -> f64) -> Result<Vec<PassRow>, String> {
    let (trace, stages) = stages(request)?;
    let row = |(index, (step, code)): (usize, (&crate::Step, &Code))| PassRow {
        name: step.pass,
        is_optional: step.is_optional,
        has_run: step.has_run,
        has_changed: index == 0 || stages[index - 1].text != code.text,
        milliseconds: 0.0,
        matches: code.text.lines().filter(|line| !line.is_empty() && line.contains(tracked)).count() as u32,
    };
    let mut rows: Vec<PassRow> = trace.steps.iter().zip(&stages).enumerate().map(row).collect();
    let start = clock();
    for round in 1..=MAX_TIMING_ROUNDS {
        let mut trace = Trace::timed(clock);
        run(request, &mut trace)?;
        for (row, step) in rows.iter_mut().zip(&trace.steps) {
            row.milliseconds += (step.milliseconds - row.milliseconds) / f64::from(round);
        }
        if clock() - start > TIMING_MILLISECONDS {
            break;
        }
    }
    Ok(rows)
}

/// What one step changed. The first step has nothing before it, and shows its code.
pub fn pass_diff(request: &Request, step: u32) -> Result<Diff, String> {
    let (_, stages) = stages(request)?;
    let after = stages.get(step as usize).ok_or("the pipeline has no such step")?;
    Ok(diff(&stages[step.saturating_sub(1) as usize], after))
}

/// The code after a step, or after the last one.
pub fn code_after(request: &Request, step: Option<u32>) -> Result<Code, String> {
    let (_, mut stages) = stages(request)?;
    stages.truncate(step.map_or(usize::MAX, |step| step.saturating_add(1) as usize));
    Ok(stages.pop().unwrap_or_default())
}

fn run(request: &Request, trace: &mut Trace) -> Result<Program, String> {
    request.with_input(|input, options| {
        let program = Program::build_traced(input, options, trace);
        _ = program.emit_traced(request.target, options, trace);
        program
    })
}

fn stages(request: &Request) -> Result<(Trace, Vec<Code>), String> {
    let mut trace = Trace::timed(|| 0.0);
    trace.keeps_text = true;
    let program = run(request, &mut trace)?;
    let listings = trace.steps.iter_mut().map(|step| step.text.take().unwrap_or_default());
    let stages = listings.map(|listing| Code::new(&listing, &program.sources, request.hides_directives).0).collect();
    Ok((trace, stages))
}
