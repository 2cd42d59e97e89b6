//! What the page can make of pasted text.

use serde::Serialize;

use super::{File, command_line};
use crate::extract::{Extracted, Source, clean, extract};
use crate::link::{self, Pane};
use crate::{Invocation, Language, Target};

/// More panes than this are too small to read.
const MAX_PANES: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum PasteKind {
    /// Text to keep as it is.
    Source,
    /// Clearly a report, whose sources can open in its place.
    Report,
    /// It has code among other things, which may be code too. Only the user knows.
    Unsure,
    /// A link of ours, with no code beside it.
    Link,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Paste {
    pub kind: PasteKind,
    /// The sources in a report, and then their headers. There are none if the text is a source as it stands.
    pub files: Vec<File>,
    /// The one or two files that the panes compile.
    pub editors: Vec<u32>,
    /// One for each command. There are none where a lone source names no target.
    pub panes: Vec<Pane>,
    /// The flags that all commands have. Each pane has the rest.
    pub flags: String,
    pub ignored: Vec<String>,
    /// What the text has or asks for, and does not get.
    pub warnings: Vec<String>,
    /// The text without its line numbers, or the marks of its diff.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cleaned: Option<String>,
    /// The extension that suits the text.
    pub extension: &'static str,
}

pub fn read_paste(text: &str) -> Paste {
    let found = extract(text);
    let shown: Vec<&Source> = found.sources.iter().filter(|source| !source.is_header).take(2).collect();
    let invocations = || shown.iter().flat_map(|source| &source.invocations);
    let common = common_flags(invocations());
    let mut panes = panes(&shown, &common);
    let mut warnings = found.warnings.clone();
    for pane in panes.split_off(panes.len().min(MAX_PANES)) {
        warnings.push(format!("there is no room for a pane with --target {} {}", pane.target.name(), pane.flags));
    }
    let files = found.sources.iter().filter(|_| !found.is_plain_source);
    Paste {
        kind: kind(text, &found),
        files: files.map(|source| File { name: source.name.clone(), text: source.text.clone() }).collect(),
        editors: (0..shown.len() as u32).collect(),
        panes,
        flags: joined(common),
        ignored: found.ignored_flags(),
        warnings,
        cleaned: clean(text),
        extension: Language::detect("", text).extension(),
    }
}

fn kind(text: &str, found: &Extracted) -> PasteKind {
    match found.sources.len() {
        0 if !text.contains('{') && link::is_in(text) => PasteKind::Link,
        0 => PasteKind::Source,
        _ if found.is_plain_source => PasteKind::Source,
        _ if found.is_clearly_report => PasteKind::Report,
        _ => PasteKind::Unsure,
    }
}

fn panes(sources: &[&Source], common: &[&[String]]) -> Vec<Pane> {
    // A source that names no target is compared with the other on the other's targets.
    let mut usual: Vec<Target> = Vec::new();
    for target in sources.iter().flat_map(|source| &source.invocations).filter_map(|invocation| invocation.target) {
        if !usual.contains(&target) {
            usual.push(target);
        }
    }
    if usual.is_empty() && sources.len() > 1 {
        usual = vec![Target::Amdgpu, Target::Spirv];
    }
    let mut panes = Vec::new();
    let unstated = [Invocation::default()];
    for (file, source) in (0..).zip(sources) {
        let invocations = if source.invocations.is_empty() { &unstated[..] } else { &source.invocations };
        let lone_default = if usual.is_empty() && invocations.len() > 1 { &[Target::Amdgpu][..] } else { &usual };
        for (rank, invocation) in invocations.iter().enumerate() {
            let flags = joined(with_values(&invocation.flags).filter(|flag| !common.contains(flag)));
            let targets = if invocation.target.is_some() { invocation.target.as_slice() } else { lone_default };
            for (place, &target) in targets.iter().enumerate() {
                panes.push((rank + place, Pane { file, flags: flags.clone(), ..Pane::new(target) }));
            }
        }
    }
    // The two sources' panes alternate, so that they lie side by side.
    panes.sort_by_key(|(row, _)| *row);
    panes.into_iter().map(|(_, pane)| pane).collect()
}

fn common_flags<'a>(invocations: impl Iterator<Item = &'a Invocation>) -> Vec<&'a [String]> {
    let mut all = invocations.map(|invocation| with_values(&invocation.flags).collect::<Vec<_>>());
    let mut common = all.next().unwrap_or_default();
    for flags in all {
        common.retain(|flag| flags.contains(flag));
    }
    common
}

/// Each flag, together with a value that stands apart from it.
fn with_values(flags: &[String]) -> impl Iterator<Item = &[String]> {
    flags.chunk_by(|_, next| !next.starts_with('-'))
}

fn joined<'a>(flags: impl IntoIterator<Item = &'a [String]>) -> String {
    command_line(flags.into_iter().flatten().map(String::as_str))
}
