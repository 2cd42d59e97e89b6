//! What the page can make of pasted text.

use serde::Serialize;

use super::File;
use crate::extract::{clean, extract};
use crate::{Language, Target};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Paste {
    /// The sources in a report. There are none if the text is a source as it stands.
    pub files: Vec<File>,
    /// The report has more sources than a workspace can hold.
    pub has_more: bool,
    /// The text without its line numbers, or the marks of its diff.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cleaned: Option<String>,
    /// From a command line or a `RUN:` line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Target>,
    pub flags: String,
    pub ignored: Vec<String>,
    /// The extension that suits the text.
    pub extension: &'static str,
}

pub fn read_paste(text: &str) -> Paste {
    let found = extract(text);
    let invocation = found.invocation.unwrap_or_default();
    let sources = found.sources.into_iter().filter(|_| !found.is_plain_source);
    Paste {
        files: sources.map(|source| File { name: source.name, text: source.text }).collect(),
        has_more: found.has_more,
        cleaned: clean(text),
        target: invocation.target,
        flags: super::report::command_line(invocation.flags.iter().map(String::as_str)),
        ignored: invocation.ignored.into_iter().chain(invocation.foreign_target).collect(),
        extension: Language::recognize(text).unwrap_or(Language::OpenCl).extension(),
    }
}
