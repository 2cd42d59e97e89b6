//! Finds the code and the command lines in a bug report, in Markdown or plain prose.
//!
//! ```
//! let report = "This miscompiles with `clang -O1 -mcpu=fiji a.cl`:\n\nkernel void k(global int *p) {\n  *p = 1;\n}\n\nAny idea?";
//! let found = kernelscope::extract::extract(report);
//! assert_eq!(found.sources[0].text, "kernel void k(global int *p) {\n  *p = 1;\n}\n");
//! assert_eq!(found.invocation.unwrap().flags, ["-O1", "--cpu=gfx803"]);
//! ```

mod clean;
mod code;
mod command;
mod explorer;
mod strings;

pub use clean::clean;

use crate::{Invocation, Language};

/// As many as a link holds.
const MAX_SOURCES: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// Made from its first function's name, and unique in the report.
    pub name: String,
    pub language: Language,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Extracted {
    pub sources: Vec<Source>,
    /// The report has more sources than the limit, and these are the first.
    pub has_more: bool,
    /// The report's first `clang`, `llc` or `opt` command that names a target, or else its first. What it
    /// leaves open comes from the triple and processor that the report's IR states.
    pub invocation: Option<Invocation>,
    /// The whole text is one source already, so a paste of it needs no help.
    pub is_plain_source: bool,
}

pub fn extract(report: &str) -> Extracted {
    let report = report.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
    let (mut texts, mut commands) = explorer::open_links(&report);
    for (tag, chunk) in chunks(&report) {
        let chunk = clean(&chunk).unwrap_or(chunk);
        texts.extend(code::find(&chunk, tag));
        commands.extend(command::find(&chunk));
    }
    let mut sources: Vec<Source> = Vec::new();
    let mut texts = texts.into_iter();
    while sources.len() < MAX_SOURCES
        && let Some(text) = texts.find(|text| sources.iter().all(|source| source.text != *text))
    {
        let language = Language::recognize(&text).unwrap_or(Language::OpenCl);
        let stem = code::first_function(&text, language).unwrap_or("source");
        let name = |number: usize| {
            format!("{stem}{}.{}", if number == 1 { String::new() } else { format!("-{number}") }, language.extension())
        };
        let name = (1..).map(name).find(|name| sources.iter().all(|source| source.name != *name)).unwrap_or_default();
        sources.push(Source { name, language, text });
    }
    let is_plain_source = matches!(&sources[..], [only] if only.text.split_whitespace().eq(report.split_whitespace()));
    let modules = sources.iter().filter(|source| source.language == Language::LlvmIr && !is_plain_source);
    let invocation = command::choose(&commands, modules.map(|source| source.text.as_str()).next());
    Extracted { sources, has_more: texts.len() > 0, invocation, is_plain_source }
}

/// The fenced blocks, each with its language tag, and the prose between them.
fn chunks(report: &str) -> Vec<(Option<&str>, String)> {
    let (mut chunks, mut fence) = (vec![(None, String::new())], None);
    for line in report.lines() {
        let text = line.trim();
        let mark = ["```", "~~~"]
            .into_iter()
            .find(|mark| text.starts_with(mark) && !text.trim_start_matches(['`', '~']).contains('`'));
        match (fence, mark) {
            (None, Some(mark)) => {
                fence = Some(mark);
                chunks.push((Some(text.trim_start_matches(['`', '~']).trim()), String::new()));
            }
            (Some(open), _) if mark == Some(open) || text.ends_with(open) => {
                fence = None;
                chunks
                    .last_mut()
                    .into_iter()
                    .for_each(|(_, chunk)| chunk.extend([line.trim_end().trim_end_matches(['`', '~']), "\n"]));
                chunks.push((None, String::new()));
            }
            _ => chunks.last_mut().into_iter().for_each(|(_, chunk)| chunk.extend([line, "\n"])),
        }
    }
    chunks
}
