//! What the first screen does without.

use std::cell::RefCell;

use kernelscope::Target;
use kernelscope::reduce::Reducer;
use kernelscope::running::LaunchSpec;
use kernelscope::workbench::{
    self, Builtin, Diff, FlowGraph, Form, Goal, PassRow, Paste, Pipeline, Request, RunLine, RunRequest, RunResult,
};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::{Performance, js_sys};

use crate::{Result, SESSION, to_js};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_name = performance)]
    static PERFORMANCE: Performance;

    #[wasm_bindgen(extends = js_sys::Function, typescript_type = "(done: number) => void")]
    pub type Progress;
}

thread_local! {
    static SHRINKING: RefCell<Option<(Reducer, Request)>> = const { RefCell::new(None) };
}

pub(crate) fn thrown<T>(result: std::result::Result<T, String>) -> Result<T> {
    result.map_err(|message| JsError::new(&message))
}

fn list<T: Tsify + Serialize>(values: &[T]) -> Result<Vec<Ts<T>>> {
    values.iter().map(to_js).collect()
}

fn with_pipeline<T>(request: Request, read: impl FnOnce(&Pipeline) -> T) -> Result<T> {
    SESSION.with_borrow_mut(|session| thrown(session.pipeline(&request)).map(read))
}

#[wasm_bindgen]
pub fn passes(request: Ts<Request>, tracked: &str) -> Result<Vec<Ts<PassRow>>> {
    list(&with_pipeline(request.to_rust()?, |pipeline| pipeline.rows(tracked))?)
}

/// In milliseconds, for each row of `passes`.
#[wasm_bindgen(js_name = passTimes)]
pub fn pass_times(request: Ts<Request>) -> Result<Vec<f64>> {
    thrown(workbench::pass_times(&request.to_rust()?, || PERFORMANCE.with(Performance::now)))
}

#[wasm_bindgen(js_name = passDiff)]
pub fn pass_diff(request: Ts<Request>, step: u32) -> Result<Ts<Diff>> {
    let diff = with_pipeline(request.to_rust()?, |pipeline| pipeline.diff(step))?;
    to_js(&diff.ok_or_else(|| JsError::new("the pipeline has no such step"))?)
}

#[wasm_bindgen]
pub fn diff(old: Ts<Request>, changed: Ts<Request>) -> Result<Ts<Diff>> {
    let old = old.to_rust()?;
    let changed = changed.to_rust()?;
    to_js(&thrown(SESSION.with_borrow_mut(|session| session.diff(&old, &changed)))?)
}

/// Each function's graph after a step of the pipeline, or at its end.
#[wasm_bindgen(js_name = flowGraphs)]
pub fn flow_graphs(request: Ts<Request>, step: Option<u32>) -> Result<Vec<Ts<FlowGraph>>> {
    let request = Request { hides_directives: true, ..request.to_rust()? };
    list(&with_pipeline(request, |pipeline| pipeline.flow_graphs(step))?)
}

#[wasm_bindgen]
pub fn help(target: Ts<Target>, line: &str) -> Result<Option<String>> {
    Ok(workbench::help(target.to_rust()?, line))
}

#[wasm_bindgen]
pub fn builtins() -> Result<Vec<Ts<Builtin>>> {
    list(&workbench::builtins())
}

#[wasm_bindgen(js_name = launchForm)]
pub fn launch_form(source: Ts<Request>, launch: Ts<LaunchSpec>) -> Result<Ts<Form>> {
    to_js(&thrown(workbench::launch_form(&source.to_rust()?, &launch.to_rust()?))?)
}

/// Runs a kernel with no GPU. `progress` hears the fraction that is done.
#[wasm_bindgen]
pub fn run(request: Ts<RunRequest>, progress: Option<Progress>) -> Result<Ts<RunResult>> {
    let report = |done: f64| progress.iter().for_each(|listener| _ = listener.call1(&JsValue::NULL, &done.into()));
    to_js(&thrown(workbench::run(&request.to_rust()?, &report))?)
}

#[wasm_bindgen]
pub fn check(request: Ts<Request>) -> Result<Vec<Ts<RunLine>>> {
    list(&thrown(workbench::check(&request.to_rust()?))?)
}

#[wasm_bindgen(js_name = updateChecks)]
pub fn update_checks(request: Ts<Request>) -> Result<String> {
    thrown(workbench::update_checks(&request.to_rust()?))
}

#[wasm_bindgen(js_name = readPaste)]
pub fn read_paste(text: &str) -> Result<Ts<Paste>> {
    to_js(&workbench::read_paste(text))
}

#[wasm_bindgen(js_name = startShrinking)]
pub fn start_shrinking(request: Ts<Request>, may_parse: bool) -> Result<()> {
    let request = request.to_rust()?;
    SHRINKING.set(Some((thrown(workbench::start_shrinking(&request, may_parse))?, request)));
    Ok(())
}

/// Takes the verdict on the last candidate, if there was one, and gives the next.
#[wasm_bindgen(js_name = nextCandidate)]
pub fn next_candidate(verdict: Option<bool>) -> Option<String> {
    SHRINKING.with_borrow_mut(|shrinking| {
        let (reducer, request) = shrinking.as_mut()?;
        verdict.into_iter().for_each(|holds| reducer.judge(holds));
        reducer.next_candidate(&|path| request.include(path))
    })
}

#[wasm_bindgen(js_name = meetsGoal)]
pub fn meets_goal(request: Ts<Request>, goal: Ts<Goal>) -> Result<bool> {
    thrown(workbench::meets_goal(&request.to_rust()?, goal.to_rust()?))
}

#[wasm_bindgen(js_name = bugReport)]
pub fn bug_report(request: Ts<Request>, note: &str, output: &str, link: &str) -> Result<String> {
    thrown(workbench::bug_report(&request.to_rust()?, note, output, link))
}
