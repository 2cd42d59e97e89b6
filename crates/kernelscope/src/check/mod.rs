//! Runs a file's `RUN:` lines on our compiler, as LLVM's `lit` would, but with no shell and no other program.
//!
//! ```
//! use kernelscope::{Input, check::check};
//!
//! let test = "// RUN: kernelscope compile %s --target spirv | FileCheck %s
//! // CHECK: OpEntryPoint Kernel
//! kernel void nothing(void) {}";
//! assert!(check(Input::new("nothing.cl", test)).has_passed());
//! ```

mod command_line;
pub mod filecheck;
pub(crate) mod script;
mod shell;
mod tools;
mod update;

use std::fmt::Write;

pub use update::update;

use crate::Input;
use filecheck::Finding;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    Passed,
    Failed(String),
    /// It needs an outside program, or the output of a step that does.
    NotRun(String),
}

/// One `RUN:` line, with its continuations.
#[derive(Clone, Debug)]
pub struct Run {
    /// Counted from 1.
    pub line: u32,
    pub command: String,
    pub status: Status,
    pub checks: Vec<Checked>,
}

/// One call of FileCheck.
#[derive(Clone, Debug)]
pub struct Checked {
    /// The text that it read, with runs of blanks as one space unless it was told otherwise.
    pub input: String,
    pub prefixes: Vec<String>,
    pub findings: Vec<Finding>,
    /// Whether all that follows a directive's colon is its pattern, blanks too.
    pub(crate) is_exact: bool,
}

#[derive(Clone, Debug)]
pub struct Results {
    pub runs: Vec<Run>,
    /// The check lines, counted from 1, that only steps which were not run would have read.
    pub unread_lines: Vec<u32>,
}

pub fn check(input: Input<'_>) -> Results {
    run_commands(input, script::run_lines(input.text))
}

/// The words of each command in a file's `RUN:` lines, with the line that it starts in.
pub fn commands(text: &str) -> Vec<(u32, Vec<String>)> {
    let mut all = Vec::new();
    for (line, text) in script::run_lines(text) {
        all.extend(words_of(&text).map(|words| (line, words)));
    }
    all
}

fn words_of(run_line: &str) -> impl Iterator<Item = Vec<String>> + use<> {
    let commands = script::commands(&script::choose_branches(run_line)).unwrap_or_default();
    commands.into_iter().map(|(_, command)| command.words)
}

/// Each command comes with the line to report it at.
pub(crate) fn run_commands(input: Input<'_>, commands: Vec<(u32, String)>) -> Results {
    let mut shell = shell::Shell::new(input);
    let runs: Vec<Run> = commands.into_iter().map(|(line, command)| shell.run(line, command)).collect();
    Results { unread_lines: unread_lines(input.text, &runs), runs }
}

fn unread_lines(text: &str, runs: &[Run]) -> Vec<u32> {
    let mut prefixes = Vec::new();
    for run in runs.iter().filter(|run| matches!(run.status, Status::NotRun(_))) {
        for words in words_of(&run.command) {
            let Some(at) = words.iter().position(|word| word == "FileCheck") else { continue };
            prefixes.extend(filecheck::Request::parse(&words[at + 1..]).unwrap_or_default().prefixes);
        }
    }
    for checked in runs.iter().flat_map(|run| &run.checks) {
        prefixes.retain(|prefix| !checked.prefixes.contains(prefix));
    }
    prefixes.sort();
    prefixes.dedup();
    if prefixes.is_empty() {
        return Vec::new();
    }
    let is_unread = |line: &str| filecheck::is_directive_line(line, &prefixes).is_some();
    (1..).zip(text.lines()).filter(|(_, line)| is_unread(line)).map(|(number, _)| number).collect()
}

impl Results {
    /// Nothing failed, and what was not run left nothing unchecked.
    pub fn has_passed(&self) -> bool {
        !self.has_failed() && !self.is_incomplete()
    }

    /// A step failed, or the file has none.
    pub fn has_failed(&self) -> bool {
        self.runs.is_empty() || self.runs.iter().any(|run| matches!(run.status, Status::Failed(_)))
    }

    /// Steps were not run, and so check lines were not read, or no output was checked at all.
    pub fn is_incomplete(&self) -> bool {
        let has_skipped = self.runs.iter().any(|run| matches!(run.status, Status::NotRun(_)));
        !self.unread_lines.is_empty() || (has_skipped && self.runs.iter().all(|run| run.checks.is_empty()))
    }

    /// What failed or did not run, a few lines each. `name` is the file's.
    pub fn describe(&self, name: &str) -> String {
        let mut text =
            if self.runs.is_empty() { format!("{name}: error: there is no RUN: line\n") } else { String::new() };
        for run in &self.runs {
            let failures =
                || run.checks.iter().flat_map(|checked| checked.findings.iter().map(move |finding| (checked, finding)));
            match &run.status {
                Status::Passed => {}
                Status::NotRun(reason) => _ = writeln!(text, "{name}:{}: warning: not run: {reason}", run.line),
                Status::Failed(message) => {
                    for (checked, finding) in failures() {
                        let Some(problem) = &finding.problem else { continue };
                        _ = writeln!(text, "{name}:{}: error: {problem}", finding.line);
                        let Some(place) = &finding.place else { continue };
                        let number = checked.input[..place.start].matches('\n').count();
                        _ = writeln!(
                            text,
                            "  output line {}: {:.200}",
                            number + 1,
                            checked.input.lines().nth(number).unwrap_or("").trim()
                        );
                    }
                    _ = writeln!(text, "{name}:{}: error: RUN: {}\n  {}", run.line, run.command, message.trim_end());
                }
            }
        }
        match self.unread_lines[..] {
            [only] => _ = writeln!(text, "{name}:{only}: warning: this check was not made: its step was not run"),
            [first, ..] => {
                let count = self.unread_lines.len();
                _ = writeln!(text, "{name}:{first}: warning: {count} checks were not made: their steps were not run");
            }
            [] => {}
        }
        text
    }
}
