//! Diagnostics as text, in clang's form, which editors know how to follow.

use std::fmt::Write;

use ir::{Diagnostic, Location, Severity, Sources, Span};
use unicode_width::UnicodeWidthStr;

/// How many characters of a long line are shown on each side of the place.
const CONTEXT: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    /// With a terminal's escape codes.
    Colored,
}

impl Style {
    fn paint(self, code: &str, text: &str) -> String {
        if self == Style::Colored { format!("\x1b[{code}m{text}\x1b[0m") } else { text.into() }
    }
}

/// The message with its source line and a caret, and the same for each note.
pub fn render(diagnostic: &Diagnostic, sources: &Sources, style: Style) -> String {
    let kind = match diagnostic.severity {
        Severity::Error => style.paint("1;31", "error:"),
        Severity::Warning => style.paint("1;35", "warning:"),
    };
    let mut text = entry(&kind, &diagnostic.message, diagnostic.span, sources, style);
    text.extend(
        diagnostic
            .notes
            .iter()
            .map(|note| entry(&style.paint("1;36", "note:"), &note.message, note.span, sources, style)),
    );
    text
}

fn entry(kind: &str, message: &str, span: Span, sources: &Sources, style: Style) -> String {
    let message = style.paint("1", &printable(message));
    let Some(location) = sources.locate(span) else { return format!("{kind} {message}\n") };
    let mut text =
        format!("{}:{}:{}: {kind} {message}\n", printable(&location.file.name), location.line(), location.column());
    let [before, marked, after] = split_line(&location).map(printable);
    let marks = style.paint("1;32", &format!("^{}", "~".repeat(marked.width().saturating_sub(1))));
    let number = format!("{:>5}", location.line());
    _ = writeln!(
        text,
        "{number} | {before}{marked}{after}\n{:2$} | {:3$}{marks}",
        "",
        "",
        number.len(),
        before.width()
    );
    text
}

/// The line's text before, at and after a place.
fn split_line<'a>(location: &Location<'a>) -> [&'a str; 3] {
    let line = location.file.line_range(location.line()).unwrap_or_default();
    let text: &str = &location.file.text;
    let (start, line_end) =
        (location.range.start, line.start + text[line.clone()].trim_end_matches(['\r', '\n']).len());
    let end = text.floor_char_boundary(location.range.end.min(line_end).min(start + CONTEXT)).max(start);
    let first = text.ceil_char_boundary(start.saturating_sub(CONTEXT)).max(line.start);
    let last = text.floor_char_boundary((end + CONTEXT).min(line_end)).max(end);
    [&text[first..start], &text[start..end], &text[end..last]]
}

/// Keeps a stranger's source from driving the terminal.
fn printable(text: &str) -> String {
    text.replace('\t', "    ").replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}
