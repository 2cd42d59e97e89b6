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
}

#[derive(Clone, Debug)]
pub struct Results {
    pub runs: Vec<Run>,
}

pub fn check(input: Input<'_>) -> Results {
    run_commands(input, script::run_lines(input.text))
}

/// Each command comes with the line to report it at.
pub(crate) fn run_commands(input: Input<'_>, commands: Vec<(u32, String)>) -> Results {
    let mut shell = shell::Shell::new(input);
    Results { runs: commands.into_iter().map(|(line, command)| shell.run(line, command)).collect() }
}

impl Results {
    /// Something ran, and nothing failed.
    pub fn has_passed(&self) -> bool {
        self.runs.iter().any(|run| run.status == Status::Passed)
            && !self.runs.iter().any(|run| matches!(run.status, Status::Failed(_)))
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
        text
    }
}
