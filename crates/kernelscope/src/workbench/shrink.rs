//! Shrinking in two halves, so that the page can judge candidates in a worker that may crash.

use serde::Deserialize;

use super::Request;
use crate::Program;
use crate::reduce::{Property, Reducer};
use crate::running::LaunchSpec;

/// What must stay true.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(tag = "kind", content = "detail", rename_all = "camelCase")]
pub enum Goal {
    Output(String),
    Diagnostic(String),
    Disagreement(LaunchSpec),
    /// It is met when [`meets_goal`] does not return.
    Crash,
}

/// Without `may_parse` the source is cut as text alone, for when reading it is what crashes.
pub fn start_shrinking(request: &Request, may_parse: bool) -> Result<Reducer, String> {
    request.with_input(|input, options| Reducer::new(input, options, may_parse))
}

pub fn meets_goal(request: &Request, goal: Goal) -> Result<bool, String> {
    let property = match goal {
        Goal::Output(pattern) => Property::output_matches(request.target, &pattern)?,
        Goal::Diagnostic(pattern) => Property::diagnostic_matches(request.target, &pattern)?,
        Goal::Disagreement(launch) => Property::RunsDisagree(launch),
        Goal::Crash => {
            _ = request.with_input(|input, options| Program::build(input, options).emit(request.target, options))?;
            return Ok(false);
        }
    };
    request.with_input(|input, options| property.holds(input, options))
}
