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

/// A target's prefixes: its name in `targets`, and the name on its tab.
fn prefixes(target: Target) -> Vec<String> {
    let title = match target {
        Target::Spirv => Some("SPIR-V"),
        Target::Ir => Some("LLVM-IR"),
        _ => None,
    };
    [target.name().to_uppercase()].into_iter().chain(title.map(String::from)).collect()
}

fn all_prefixes() -> Vec<String> {
    Target::ALL.into_iter().flat_map(prefixes).chain([COMMON_PREFIX.into(), RESULT_PREFIX.into()]).collect()
}

/// The word in capitals that opens a comment, if it is one of our prefixes or seems meant for one.
fn apparent_prefix(line: &str) -> Option<&str> {
    const STEMS: [&str; 11] =
        ["CHECK", "RESULT", "HSAIL", "AMDGPU", "AMDGCN", "GCN", "GFX", "SPIRV", "SPIR-V", "SPV", "DXIL"];
    let comment = line.trim_start().strip_prefix("//").or(line.trim_start().strip_prefix(';'))?;
    let word = comment.trim_start().split_once(':')?.0;
    let is_prefix = word.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || "-_".contains(c));
    let is_ours = STEMS.iter().any(|stem| word.starts_with(stem)) && !word.starts_with("CHECKS");
    (is_prefix && is_ours).then_some(word)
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
            commands.push((fence, self.command(&start, common.iter().cloned().chain(prefixes(target)))));
        }
        commands.extend(self.launch.iter().map(|launch| {
            (fence, self.command(&format!("kernelscope run %s {}", quoted(launch)), [RESULT_PREFIX.into()]))
        }));
        let mut results = run_commands(Input::new(document, &text), commands);
        for run in results.runs.iter_mut().filter(|run| run.status == Status::Passed) {
            refuse_partial_numbers(run);
        }
        if results.has_passed() {
            results.runs.extend(unread_check(&text, &results));
        }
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

    /// Readers do not see the check lines, unless the example is a test, with `RUN:` lines.
    pub(super) fn shown_source(&self) -> String {
        let is_test = !script::run_lines(&self.source).is_empty();
        let prefixes = all_prefixes();
        let is_hidden = |line: &str| {
            is_directive_line(line, &prefixes).is_some_and(|at| matches!(line[..at].trim(), "//" | ";")) && !is_test
        };
        let lines: Vec<&str> = self.source.lines().filter(|line| !is_hidden(line)).collect();
        lines.join("\n").trim_matches('\n').into()
    }
}

/// The failure for the first check line that would pass only because nothing reads it.
fn unread_check(text: &str, results: &Results) -> Option<Run> {
    let checks = results.runs.iter().flat_map(|run| &run.checks);
    let read: Vec<String> = checks.flat_map(|checked| checked.prefixes.iter().cloned()).collect();
    let known = all_prefixes();
    let mut unread = (1..).zip(text.lines()).filter(|(_, line)| is_directive_line(line, &read).is_none());
    unread.find_map(|(number, line)| {
        let prefix =
            known.iter().map(String::as_str).find(|prefix| is_check(line, prefix)).or(apparent_prefix(line))?;
        let problem =
            format!("the example has no output for its {prefix} lines; the prefixes are {}", known.join(", "));
        let command = format!("FileCheck --check-prefix={prefix}");
        Some(Run { line: number, command, status: Status::Failed(problem), checks: Vec::new() })
    })
}

/// FileCheck finds `p = 12, 16` in `p = 12, 160`, which is another result.
fn refuse_partial_numbers(run: &mut Run) {
    let is_digit = |c: char| c.is_ascii_digit();
    for checked in run.checks.iter_mut().filter(|checked| checked.prefixes == [RESULT_PREFIX]) {
        for finding in &mut checked.findings {
            let Some(place) = finding.place.clone() else { continue };
            let matched = &checked.input[place.clone()];
            let cuts_start = matched.starts_with(is_digit)
                && checked.input[..place.start].ends_with(|c| is_digit(c) || "-.".contains(c));
            let cuts_end = matched.ends_with(is_digit)
                && checked.input[place.end..].starts_with(|c| is_digit(c) || ".e".contains(c));
            if cuts_start || cuts_end {
                finding.problem = Some(format!("{RESULT_PREFIX}: '{matched}' matches only a part of a number"));
                run.status = Status::Failed("a check does not hold".into());
            }
        }
    }
}

/// So that a `|` or `;` in a macro's value does not end the command.
fn quoted(flags: &str) -> String {
    command_line(split_words(flags).unwrap_or_default().iter().map(String::as_str))
}
