//! Writes a test's check lines from its present output.

use super::filecheck::is_directive_line;
use super::{Checked, Run, Status, check};
use crate::{Input, Language};

/// Each call of FileCheck gets lines at the end of the file, under the last of its prefixes that it shares
/// with no call on other output. They match that output and no other. The old lines of every prefix in use go.
pub fn update(input: Input<'_>) -> Result<String, String> {
    let calls = check(input).runs.into_iter().flat_map(|run| run.checks);
    let prefixes: Vec<String> = calls.flat_map(|call| call.prefixes).collect();
    if prefixes.is_empty() {
        return Err("no RUN: line that can be run calls FileCheck".into());
    }
    let line_break = if input.text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut kept = Vec::new();
    for (number, line) in (1..).zip(input.text.lines()) {
        kept.extend(without_directive(line, &prefixes).map_err(|problem| format!("line {number}: {problem}"))?);
    }
    let mut text = kept.join(line_break).trim_end().to_string() + line_break;

    // Diagnostics name lines, so the output is taken again now that the old checks are gone.
    let runs = check(Input { text: &text, ..input }).runs;
    let calls: Vec<(&Run, &Checked)> =
        runs.iter().flat_map(|run| run.checks.iter().map(move |call| (run, call))).collect();
    let comment = Language::detect(input.name, input.text).line_comment();
    let mut written = Vec::new();
    for &(run, call) in &calls {
        let is_own = |prefix: &&String| {
            calls.iter().all(|(_, other)| !other.prefixes.contains(prefix) || other.input == call.input)
        };
        let prefix = call.prefixes.iter().rfind(is_own).ok_or_else(|| {
            format!("RUN: lines with different output share the prefix {}; give each its own", call.prefixes.join(", "))
        })?;
        if call.input.trim().is_empty() {
            return Err(no_output(run, prefix));
        }
        if written.contains(&prefix) {
            continue;
        }
        written.push(prefix);
        text += line_break;
        for (kind, pattern) in directives(&call.input, input.name) {
            let gap = if call.is_exact || pattern.is_empty() { "" } else { " " };
            text += &format!("{comment} {prefix}{kind}:{gap}{pattern}{line_break}");
        }
    }
    Ok(text)
}

/// With the check lines gone FileCheck fails too, but a run's status is that of the first command that failed.
fn no_output(run: &Run, prefix: &str) -> String {
    match &run.status {
        Status::Failed(cause) if !cause.contains("there is no check with the prefix") => {
            format!("the RUN: line for {prefix} fails:\n{}", cause.trim_end())
        }
        _ => format!("the RUN: line for {prefix} gives no output"),
    }
}

/// What is left of a line without its check: the code before it, and the end of its block comment with what follows.
fn without_directive(line: &str, prefixes: &[String]) -> Result<Option<String>, &'static str> {
    let Some(at) = is_directive_line(line, prefixes) else { return Ok(Some(line.into())) };
    let (before, directive) = line.split_at(at);
    let before = before.trim_end();
    let in_line_comment = before.strip_suffix("//").or(before.strip_suffix(';'));
    let left = match (in_line_comment, directive.split_once("*/")) {
        (Some(code), _) => code.to_string(),
        _ if before.matches('"').count() % 2 == 1 => {
            return Err("this check is inside a string, and cannot be removed");
        }
        (None, Some((_, after))) => match before.strip_suffix("/*") {
            Some("") => after.trim_start().into(),
            Some(code) => format!("{code}{after}"),
            None => format!("{before} */{after}"),
        },
        (None, None) => before.into(),
    };
    let is_blank = left.trim().trim_start_matches([';', '/']).is_empty();
    Ok((!is_blank).then(|| left.trim_end().into()))
}

/// The kind and pattern of each. Every line is anchored at both ends, and so is the whole.
fn directives(output: &str, file_name: &str) -> Vec<(&'static str, String)> {
    let nothing_else = || ("-NOT", "{{.}}".to_string());
    let mut directives = vec![nothing_else()];
    for (index, line) in output.trim_matches('\n').lines().enumerate() {
        let kind = if index == 0 { "" } else { "-NEXT" };
        // The path differs from one machine to the next.
        let (start, rest) = line.strip_prefix(file_name).map_or(("{{^}}", line), |rest| ("{{^.*}}", rest));
        directives.push(match line {
            "" => ("-EMPTY", String::new()),
            _ => (kind, [start, &escape(rest), "{{$}}"].concat()),
        });
    }
    directives.push(nothing_else());
    directives
}

/// Hides what would start a regular expression, a variable or a `RUN:` line.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for (at, c) in text.char_indices() {
        let next = text[at + c.len_utf8()..].chars().next();
        match (c, next) {
            ('{', None | Some('{' | '[')) => escaped += r"{{\{}}",
            ('[', Some('[')) => escaped += r"{{\[}}",
            (':', _) if text[..at].ends_with("RUN") => escaped += "{{:}}",
            _ => escaped.push(c),
        }
    }
    escaped
}
