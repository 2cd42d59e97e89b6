//! Keeps an example true. It becomes `RUN:` lines, one for each target and one for its launch.

use super::Example;
use crate::check::filecheck::is_directive_line;
use crate::check::{Results, Run, Status, run_commands, script};
use crate::options::split_words;
use crate::workbench::command_line;
use crate::{Input, Target};

/// Checks every target's output, unless the example has `RUN:` lines of its own.
const COMMON_PREFIX: &str = "CHECK";
const RESULT_PREFIX: &str = "RESULT";

fn prefix(target: Target) -> String {
    target.name().to_uppercase()
}

fn is_check(line: &str, prefix: &str) -> bool {
    is_directive_line(line, &[prefix.into()]).is_some()
}

impl Example {
    /// Messages name `document`, in which `fence` is the line before the source, counted from 1.
    pub fn check(&self, document: &str, fence: u32) -> Results {
        let text = "\n".repeat(fence as usize) + &self.source;
        let mut commands = script::run_lines(&text);
        let common = commands.is_empty().then(|| COMMON_PREFIX.to_string());
        for &target in &self.targets {
            let not = if self.refusing.contains(&target) { "not " } else { "" };
            let start = format!("{not}kernelscope compile %s --target {}", target.name());
            commands.push((fence, self.command(&start, common.iter().cloned().chain([prefix(target)]))));
        }
        commands.extend(self.launch.iter().map(|launch| {
            (fence, self.command(&format!("kernelscope run %s {}", quoted(launch)), [RESULT_PREFIX.into()]))
        }));
        let mut results = run_commands(Input::new(document, &text), commands);
        results.runs.extend(self.idle_prefix().filter(|_| common.is_some()).map(|prefix| Run {
            line: fence,
            command: format!("FileCheck --check-prefix={prefix}"),
            status: Status::Failed(format!("the example has no output for its {prefix} lines")),
            checks: Vec::new(),
        }));
        results
    }

    fn command(&self, start: &str, prefixes: impl IntoIterator<Item = String>) -> String {
        let command = format!("{start} {}", quoted(&self.flags)).trim_end().to_string();
        let used: Vec<String> = prefixes.into_iter().filter(|prefix| self.uses(prefix)).collect();
        if used.is_empty() {
            command
        } else {
            format!("{command} 2>&1 | FileCheck %s --check-prefixes={}", used.join(","))
        }
    }

    fn uses(&self, prefix: &str) -> bool {
        self.source.lines().any(|line| is_check(line, prefix))
    }

    /// One whose lines would pass only because nothing reads them.
    fn idle_prefix(&self) -> Option<String> {
        let absent = Target::ALL.into_iter().filter(|target| !self.targets.contains(target)).map(prefix);
        absent.chain(self.launch.is_none().then(|| RESULT_PREFIX.into())).find(|prefix| self.uses(prefix))
    }

    /// Readers do not see the check lines, unless the example is a test, with `RUN:` lines.
    pub(super) fn shown_source(&self) -> String {
        let is_test = !script::run_lines(&self.source).is_empty();
        let prefixes: Vec<String> =
            Target::ALL.into_iter().map(prefix).chain([COMMON_PREFIX.into(), RESULT_PREFIX.into()]).collect();
        let is_hidden = |line: &str| {
            is_directive_line(line, &prefixes).is_some_and(|at| matches!(line[..at].trim(), "//" | ";")) && !is_test
        };
        let lines: Vec<&str> = self.source.lines().filter(|line| !is_hidden(line)).collect();
        lines.join("\n").trim_matches('\n').into()
    }
}

/// So that a `|` or `;` in a macro's value does not end the command.
fn quoted(flags: &str) -> String {
    command_line(split_words(flags).unwrap_or_default().iter().map(String::as_str))
}
