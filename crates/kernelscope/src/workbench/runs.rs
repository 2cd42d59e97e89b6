//! A launch's form, and its results.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::message::source_line;
use super::{File, Message, Request};
use crate::command::{self, Method};
use crate::running::{Argument, Engine, LaunchSpec, Report, Runner, Settings};
use crate::{Diagnostic, Input};

/// The most numbers of one buffer that go to the page: a colour image of 256 by 256.
const MAX_CELLS: usize = 1 << 18;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum RunMode {
    Interpreter,
    Simulator,
    /// The unoptimised IR, the optimised IR and the assembly, which must agree.
    Compare,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RunRequest {
    pub source: Request,
    #[serde(default)]
    pub launch: LaunchSpec,
    pub mode: RunMode,
    /// In a comparison, this takes the place of our assembly.
    #[serde(default)]
    pub assembly: Option<File>,
    /// The most numbers to give of each buffer, if not as many as the page shows.
    #[serde(default)]
    pub max_values: Option<u32>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Form {
    pub kernels: Vec<String>,
    /// With all that was left open filled in.
    pub launch: LaunchSpec,
    /// Each one's name and type.
    pub parameters: Vec<(String, String)>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RunResult {
    pub diagnostics: Vec<Message>,
    pub printed: String,
    pub instructions: f64,
    pub buffers: Vec<Buffer>,
    /// From the simulator: the instructions of each kind that were executed.
    pub kinds: Vec<(&'static str, f64)>,
    /// From the simulator: a source line, the instructions executed for it, and the share of lanes in use.
    pub lines: Vec<(u32, f64, f64)>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Buffer {
    pub name: String,
    pub is_written: bool,
    /// How many elements it has, which can be more than are given here.
    pub length: u32,
    /// The elements in a row of the image or the grid, or 0 if it has no rows.
    pub width: u32,
    /// The name of each number in an element, such as `.x`.
    pub columns: Vec<String>,
    /// Element by element, as text, which keeps 64-bit integers exact.
    pub values: Vec<String>,
}

pub fn launch_form(source: &Request, launch: &LaunchSpec) -> Result<Form, String> {
    let runner = source.with_input(|input, options| Runner::new(input, options, Engine::Interpreter))?;
    if let Some(error) = runner.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        return Err(error.message.clone());
    }
    let signature = runner
        .signature(launch.kernel.as_deref())
        .or_else(|_| runner.signature(None))
        .map_err(|error| error.message)?;
    Ok(Form {
        kernels: runner.signatures.iter().map(|signature| signature.name.clone()).collect(),
        launch: launch.completed(signature),
        parameters: signature.parameters.iter().map(|known| (known.name.clone(), known.spelling.clone())).collect(),
    })
}

pub fn run(request: &RunRequest, progress: &dyn Fn(f64)) -> Result<RunResult, String> {
    let settings = Settings { progress, ..Settings::default() };
    let max_cells = request.max_values.map_or(MAX_CELLS, |count| count as usize);
    let result =
        |runner: &Runner, report: &Report, diagnostics: &[Diagnostic]| result(runner, report, diagnostics, max_cells);
    request.source.with_input(|input, options| {
        let assembly = request.assembly.as_ref().map(|file| Input::new(&file.name, &file.text));
        let method = match request.mode {
            RunMode::Interpreter => Method::On(Engine::Interpreter, &request.launch),
            RunMode::Simulator => Method::On(Engine::Simulator, &request.launch),
            RunMode::Compare => Method::Compare(&request.launch, assembly),
        };
        let ran = command::run(input, options, method, &settings);
        result(&ran.runner, &ran.report, &ran.diagnostics)
    })
}

fn result(runner: &Runner, report: &Report, diagnostics: &[Diagnostic], max_cells: usize) -> RunResult {
    let (mut kinds, mut lines) = (BTreeMap::new(), BTreeMap::new());
    for count in &report.outcome.counts {
        let executions = count.executions as f64;
        *kinds.entry(count.kind).or_insert(0.0) += executions;
        let line = source_line(runner.origin(count.span).unwrap_or(count.span), &runner.sources);
        let (total, lanes) = lines.entry(line).or_insert((0.0, 0.0));
        (*total, *lanes) = (*total + executions, *lanes + executions * count.lane_use);
    }
    lines.remove(&0);
    RunResult {
        diagnostics: Message::all(diagnostics, &runner.sources),
        printed: report.outcome.printed.clone(),
        instructions: report.outcome.instructions as f64,
        buffers: buffers(report, max_cells),
        kinds: kinds.into_iter().map(|(kind, executions)| (kind.name(), executions)).collect(),
        lines: lines.into_iter().map(|(line, (total, lanes))| (line, total, lanes / total)).collect(),
    }
}

fn buffers(report: &Report, max_cells: usize) -> Vec<Buffer> {
    let grid = report.launch.as_ref().filter(|launch| launch.dimensions > 1);
    let all = report.buffers().map(|(index, parameter, values)| {
        let columns: Vec<String> = values.columns().map(String::from).collect();
        let cells = (0..values.rows()).flat_map(|row| (0..columns.len()).map(move |column| (row, column)));
        Buffer {
            name: parameter.name.clone(),
            is_written: parameter.is_written,
            length: values.rows() as u32,
            width: match &report.outcome.args[index] {
                Argument::Image(image) => image.size[0],
                _ => grid.map_or(0, |launch| launch.global_size[0]),
            },
            values: cells.take(max_cells).map(|(row, column)| values.text(row, column)).collect(),
            columns,
        }
    });
    all.collect()
}
