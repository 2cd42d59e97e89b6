//! The passes between the source and a target: their times, and what each one changed.

use ir::Listing;
use ir::listing::{Line, Role};
use serde::Serialize;

use super::code::Filter;
use super::diff::{Side, diff};
use super::{Code, Diff, FlowGraph, Request};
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
    /// The pass translates the code to another syntax, so its count cannot be compared with the one before.
    pub translates: bool,
}

struct Stage {
    step: Step,
    listing: Listing,
}

/// Each step as far as the pipeline gets, with the code after it.
pub struct Pipeline {
    stages: Vec<Stage>,
    sources: Sources,
    hides_directives: bool,
}

impl Pipeline {
    pub fn new(request: &Request) -> Result<Pipeline, String> {
        let mut trace = Trace::timed(|| 0.0);
        trace.keeps_text = true;
        let sources = run(request, &mut trace)?;
        let stage = |mut step: Step| Stage { listing: step.text.take().unwrap_or_default(), step };
        let stages = trace.steps.into_iter().map(stage).collect();
        Ok(Pipeline { stages, sources, hides_directives: request.hides_directives })
    }

    /// With nothing `tracked`, every line that is not blank matches.
    pub fn rows(&self, tracked: &str) -> Vec<PassRow> {
        let tracked = tracked.to_ascii_lowercase();
        let mut rows = Vec::new();
        let mut before: Option<&Listing> = None;
        for Stage { step, listing } in &self.stages {
            let mut filter = Filter::new(self.hides_directives);
            rows.push(PassRow {
                name: step.pass,
                is_optional: step.is_optional,
                has_run: step.has_run,
                has_changed: before.is_none_or(|before| before.text() != listing.text()),
                matches: listing.lines().filter(|line| filter.keeps(line) && mentions(line, &tracked)).count() as u32,
                translates: before.is_some_and(|before| before.syntax() != listing.syntax()),
            });
            before = Some(listing);
        }
        rows
    }

    /// The code after a step, or after the last one.
    pub fn code_after(&self, step: Option<u32>) -> Option<Code> {
        Some(Code::new(self.listing_after(step)?, &self.sources, self.hides_directives).0)
    }

    /// Each function's graph after a step, or after the last one.
    pub fn flow_graphs(&self, step: Option<u32>) -> Vec<FlowGraph> {
        self.listing_after(step).map(|listing| super::flow::flow_graphs(listing, &self.sources)).unwrap_or_default()
    }

    /// What one step changed. The first step has nothing before it, and shows its code.
    pub fn diff(&self, step: u32) -> Option<Diff> {
        let side = |step: u32| Some(Side { listing: &self.stages.get(step as usize)?.listing, sources: &self.sources });
        Some(diff(side(step.saturating_sub(1))?, side(step)?, self.hides_directives))
    }

    fn listing_after(&self, step: Option<u32>) -> Option<&Listing> {
        let stage = step.and_then(|step| self.stages.get(step as usize)).or(self.stages.last())?;
        Some(&stage.listing)
    }
}

/// Whether a line holds some text, which is in lower case. Passes rename values and respell operations, as `load`
/// becomes `rawBufferLoad`. So case does not matter, and neither a remark nor a part of a value's name counts.
fn mentions(line: &Line<'_>, tracked: &str) -> bool {
    let is_incidental = |start: usize| {
        line.operands.iter().any(|operand| {
            let range = line.range_of(operand);
            let is_inside = range.start <= start && start + tracked.len() <= range.end;
            let is_name = operand.is_renamable() && operand.registers().is_none();
            is_inside && (operand.role == Role::Remark || (is_name && tracked.len() < range.len()))
        })
    };
    if tracked.is_empty() {
        return !line.text.is_empty();
    }
    line.text.to_ascii_lowercase().match_indices(tracked).any(|(start, _)| !is_incidental(start))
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
