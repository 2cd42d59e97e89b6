//! A file's `RUN:` lines and checks, each with its verdict.

use serde::{Deserialize, Serialize};

use super::Request;
use crate::check::{Checked, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    Passed,
    Failed,
    NotRun,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RunLine {
    pub line: u32,
    pub command: String,
    pub verdict: Verdict,
    pub reason: String,
    pub checks: Vec<CheckLine>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct CheckLine {
    pub line: u32,
    /// Missing if the check holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    /// The number and text of the output's line that matched, or came nearest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<(u32, String)>,
}

pub fn check(request: &Request) -> Result<Vec<RunLine>, String> {
    let results = request.with_input(|input, _| crate::check::check(input))?;
    let lines = results.runs.into_iter().map(|run| {
        let (verdict, reason) = match run.status {
            Status::Passed => (Verdict::Passed, String::new()),
            Status::Failed(reason) => (Verdict::Failed, reason),
            Status::NotRun(reason) => (Verdict::NotRun, reason),
        };
        let checks = run.checks.iter().flat_map(check_lines).collect();
        RunLine { line: run.line, command: run.command, verdict, reason, checks }
    });
    Ok(lines.collect())
}

/// The source with check lines for today's output.
pub fn update_checks(request: &Request) -> Result<String, String> {
    request.with_input(|input, _| crate::check::update(input))?
}

fn check_lines(checked: &Checked) -> Vec<CheckLine> {
    let mut sources = ir::Sources::default();
    let output = sources.add("", checked.input.as_str());
    let line_at = |offset: usize| {
        let number = output.line_of(offset);
        Some((number, output.text[output.line_range(number)?].trim().to_string()))
    };
    let lines = checked.findings.iter().map(|finding| CheckLine {
        line: finding.line,
        problem: finding.problem.clone(),
        output: finding.place.as_ref().and_then(|place| line_at(place.start)),
    });
    lines.collect()
}
