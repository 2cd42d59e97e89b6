//! Writes a test's check lines from its present output.

use super::filecheck::is_directive_line;
use super::{Checked, check};
use crate::{Input, Language};

/// Each call of FileCheck gets lines at the end of the file, under the last of its prefixes that it shares
/// with no call on other output. The old lines of every prefix in use go.
pub fn update(input: Input<'_>) -> Result<String, String> {
    let calls = |text: &str| -> Vec<Checked> {
        check(Input { text, ..input }).runs.into_iter().flat_map(|run| run.checks).collect()
    };
    let prefixes: Vec<String> = calls(input.text).into_iter().flat_map(|call| call.prefixes).collect();
    if prefixes.is_empty() {
        return Err("no RUN: line that can be run calls FileCheck".into());
    }
    let line_break = if input.text.contains("\r\n") { "\r\n" } else { "\n" };
    let kept: Vec<&str> = input.text.lines().filter_map(|line| without_directive(line, &prefixes)).collect();
    let mut text = kept.join(line_break).trim_end().to_string() + line_break;

    // Diagnostics name lines, so the output is taken again now that the old checks are gone.
    let (calls, mut written) = (calls(&text), Vec::new());
    let comment = Language::detect(input.name, input.text).line_comment();
    for call in &calls {
        let is_own =
            |prefix: &&String| calls.iter().all(|other| !other.prefixes.contains(prefix) || other.input == call.input);
        let prefix = call.prefixes.iter().rfind(is_own).ok_or_else(|| {
            format!("RUN: lines with different output share the prefix {}; give each its own", call.prefixes.join(", "))
        })?;
        if call.input.trim().is_empty() {
            return Err(format!("the RUN: line for {prefix} gives no output"));
        }
        if !written.contains(&prefix) {
            written.push(prefix);
            text += line_break;
            text.extend(
                directives(&call.input, input.name)
                    .map(|directive| format!("{comment} {prefix}{directive}{line_break}")),
            );
        }
    }
    Ok(text)
}

/// A check that follows code on its line leaves the code.
fn without_directive<'t>(line: &'t str, prefixes: &[String]) -> Option<&'t str> {
    let Some(at) = is_directive_line(line, prefixes) else { return Some(line) };
    let code = line[..at].trim_end();
    Some(code.strip_suffix("//").or(code.strip_suffix(';')).unwrap_or(code).trim_end())
        .filter(|code| !code.trim_start_matches([';', '/']).is_empty())
}

fn directives(output: &str, file_name: &str) -> impl Iterator<Item = String> {
    output.trim().lines().map(str::trim).enumerate().map(move |(index, line)| {
        let kind = if index == 0 { "" } else { "-NEXT" };
        // The path differs from one machine to the next.
        let line = line.strip_prefix(file_name).unwrap_or(line);
        match line {
            "" => "-EMPTY:".into(),
            _ if line.contains("{{") || line.contains("[[") => format!("{kind}{{LITERAL}}: {line}"),
            _ => format!("{kind}: {line}"),
        }
    })
}
