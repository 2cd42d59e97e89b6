//! The passes between the source and a target: their times, and what each one changed.

use serde::Serialize;

use super::{Code, Diff, Request, diff};
use crate::{Program, Sources, Step, Trace};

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
    /// How many lines hold the tracked text after this pass.
    pub matches: u32,
}

/// Each step as far as the pipeline gets, with the code after it.
pub struct Pipeline {
    stages: Vec<(Step, Code)>,
}

impl Pipeline {
    pub fn new(request: &Request) -> Result<Pipeline, String> {
        let mut trace = Trace::timed(|| 0.0);
        trace.keeps_text = true;
        let sources = run(request, &mut trace)?;
        let with_code = |mut step: Step| {
            let (code, _) = Code::new(&step.text.take().unwrap_or_default(), &sources, request.hides_directives);
            (step, code)
        };
        Ok(Pipeline { stages: trace.steps.into_iter().map(with_code).collect() })
    }

    /// With nothing `tracked`, every line that is not blank matches.
    pub fn rows(&self, tracked: &str) -> Vec<PassRow> {
        let row = |(index, (step, code)): (usize, &(Step, Code))| PassRow {
            name: step.pass,
            is_optional: step.is_optional,
            has_run: step.has_run,
            has_changed: index == 0 || self.stages[index - 1].1.text != code.text,
            matches: code.text.lines().filter(|line| !line.is_empty() && line.contains(tracked)).count() as u32,
        };
        self.stages.iter().enumerate().map(row).collect()
    }

    /// The code after a step, or after the last one.
    pub fn code_after(&self, step: Option<u32>) -> Option<&Code> {
        step.and_then(|step| self.stages.get(step as usize)).or(self.stages.last()).map(|(_, code)| code)
    }

    /// What one step changed. The first step has nothing before it, and shows its code.
    pub fn diff(&self, step: u32) -> Option<Diff> {
        let (_, after) = self.stages.get(step as usize)?;
        Some(diff(self.code_after(Some(step.saturating_sub(1)))?, after))
    }
}

/// The mean milliseconds of each step.
pub fn pass_times(request: &Request, clock: fn() -> f64) -> Result<Vec<f64>, String> {
    let (mut times, start) = (Vec::new(), clock());
    for round in 1..=MAX_TIMING_ROUNDS {
        let mut trace = Trace::timed(clock);
        run(request, &mut trace)?;
        times.resize(trace.steps.len(), 0.0);
        for (mean, step) in times.iter_mut().zip(&trace.steps) {
            *mean += (step.milliseconds - *mean) / f64::from(round);
        }
        if clock() - start > TIMING_MILLISECONDS {
            break;
        }
    }
    Ok(times)
}

fn run(request: &Request, trace: &mut Trace) -> Result<Sources, String> {
    request.with_input(|input, options| {
        Program::build_traced(input, options, trace).into_output(request.target, options, trace).1
    })
}
