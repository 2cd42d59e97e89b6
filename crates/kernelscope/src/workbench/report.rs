//! A bug report in Markdown. All that the user or a link supplied stands in fences that it cannot close.

use std::fmt::Write;

use super::{File, Request};
use crate::options::split_words;
use crate::{Language, VERSION};

/// Issue trackers limit a report's length, and the link gives the rest.
const MAX_OUTPUT_LINES: usize = 200;

/// These stand before the blocks, and tell them apart when the report is pasted back.
pub(crate) const SOURCE_LABEL: &str = "**Source**";
pub(crate) const OUTPUT_LABEL: &str = "**Output**";

/// `output` is what the pane shows: code, a diagnostic or a panic.
pub fn bug_report(request: &Request, note: &str, output: &str, link: &str) -> Result<String, String> {
    let source = request.source()?;
    let mut report = if note.trim().is_empty() { String::new() } else { fenced("text", note) };
    let included = request.files.iter().filter(|file| *file != source && is_mentioned(file, request));
    for File { name, text } in [source].into_iter().chain(included) {
        let tag = Language::detect(name, text).fence_tag();
        _ = write!(report, "{SOURCE_LABEL} `{}`\n\n{}", file_name(name), fenced(tag, text));
    }
    let (name, flags) = (file_name(&source.name), split_words(&request.flags).unwrap_or_default());
    let words = ["kernelscope", "compile", &name, "--target", request.target.name()];
    let command = command_line(words.into_iter().chain(flags.iter().map(String::as_str)));
    let mut lines: Vec<&str> = output.lines().collect();
    let omission = format!("[{} more lines]", lines.len().saturating_sub(MAX_OUTPUT_LINES));
    if lines.len() > MAX_OUTPUT_LINES {
        lines.splice(MAX_OUTPUT_LINES.., [omission.as_str()]);
    }
    _ = write!(
        report,
        "**Command**\n\n{}{OUTPUT_LABEL}\n\n{}",
        fenced("sh", &command),
        fenced("text", &lines.join("\n"))
    );
    _ = writeln!(report, "Kernelscope {VERSION}: [open this in the playground](<{link}>)");
    Ok(report)
}

fn is_mentioned(file: &File, request: &Request) -> bool {
    let includes = |line: &str| line.contains("include") && line.contains(&file.name);
    includes(&request.flags) || request.files.iter().any(|other| other.text.lines().any(includes))
}

/// A name that is neither markup nor a flag.
fn file_name(name: &str) -> String {
    name.replace(|c: char| !c.is_alphanumeric() && !"._- ".contains(c), "_").trim_start_matches('-').into()
}

/// Words as a shell reads them back.
pub fn command_line<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let quote = |word: &str| {
        let is_plain = !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "+,-./:=_".contains(c));
        if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
    };
    words.map(quote).collect::<Vec<String>>().join(" ")
}

fn fenced(tag: &str, text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{tag}\n{}\n{fence}\n\n", text.trim_end())
}
