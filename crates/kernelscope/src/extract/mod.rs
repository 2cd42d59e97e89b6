//! Finds the code and the command lines in a bug report, in Markdown or plain prose.
//!
//! ```
//! let report = "This miscompiles with `clang -O1 -mcpu=fiji a.cl`:\n\nkernel void k(global int *p) {\n  *p = 1;\n}\n\nAny idea?";
//! let found = kernelscope::extract::extract(report);
//! assert_eq!(found.sources[0].text, "kernel void k(global int *p) {\n  *p = 1;\n}\n");
//! assert_eq!(found.invocation.unwrap().flags, ["-O1", "--cpu=gfx803"]);
//! ```

// A report is cut into `blocks`. `code` finds the pieces of code in each, and `sources` makes files of the pieces.
// `command` finds the command lines, and `builds` works out what they ask of each file.
mod blocks;
mod builds;
mod clean;
mod code;
mod command;
mod explorer;
mod fragment;
mod sources;
mod strings;

pub use clean::clean;

use rustc_hash::FxHashSet;

use crate::{ForeignLanguage, Invocation, Language};
use blocks::Block;
use code::{Scan, Surroundings};

/// As many as a link holds.
const MAX_SOURCES: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// Made from its first function's name where the report gives none, and unique in the report.
    pub name: String,
    pub language: Language,
    pub text: String,
    /// Another source includes it, and it is not compiled by itself.
    pub is_header: bool,
    /// Each different way in which the report's commands compile it. What a command leaves open comes from the
    /// triple and the processor that the source or the prose states. The passes of `opt` are among the flags.
    pub invocations: Vec<Invocation>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Extracted {
    pub sources: Vec<Source>,
    /// The report has more sources than the limit, and these are the first.
    pub has_more: bool,
    /// The first invocation of the first source, or of a report that has no source.
    pub invocation: Option<Invocation>,
    /// The whole text is one source already, so a paste of it needs no help.
    pub is_plain_source: bool,
    /// The text has fences, or nothing but prose around its sources. Where it is neither this nor a plain source,
    /// the sources may be only a part of what its author meant to compile.
    pub is_clearly_report: bool,
    /// What the report has or asks for, and does not get.
    pub warnings: Vec<String>,
}

impl Extracted {
    /// The flags that mean nothing to us, from all commands, each once.
    pub fn ignored_flags(&self) -> Vec<String> {
        let all = self.sources.iter().flat_map(|source| &source.invocations).flat_map(|invocation| &invocation.ignored);
        let mut seen = FxHashSet::default();
        all.filter(|flag| seen.insert(*flag)).cloned().collect()
    }
}

pub fn extract(report: &str) -> Extracted {
    let report = report.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
    let mut found = Extracted::default();
    let whole = code::scan(&report, "");
    found.is_plain_source = whole.surroundings <= Surroundings::Code && whole.has_function();
    let blocks = if found.is_plain_source { vec![Block::prose(report.clone())] } else { blocks::split(&report) };
    let scans: Vec<Scan> = blocks.iter().map(|block| code::scan(&block.text, &block.tag)).collect();
    let (linked_texts, linked_commands) =
        if found.is_plain_source { Default::default() } else { explorer::open_links(&report) };

    found.is_clearly_report = !found.is_plain_source
        && (blocks.len() > 1
            || scans.iter().all(|scan| scan.surroundings == Surroundings::Prose)
            || (!linked_texts.is_empty() && !whole.has_function()));
    found.sources = if found.is_plain_source {
        sources::named([report.clone()])
    } else {
        sources::gather(&blocks, &scans, &linked_texts, &mut found.warnings)
    };
    found.has_more = found.sources.len() > MAX_SOURCES;
    found.sources.truncate(MAX_SOURCES);
    if found.has_more {
        found.warnings.push(format!("the limit is {MAX_SOURCES} sources, and the rest are left out"));
    }

    // In one of our own reports, the note and the output may quote other commands.
    let is_own = blocks.iter().any(|block| block.own_name().is_some());
    let instructions = blocks.iter().filter(|block| !is_own || block.tag == "sh");
    let texts = instructions.map(|block| &block.text).chain(&linked_commands);
    let context = builds::Context::new(texts.map(String::as_str), &found.sources, found.is_plain_source);
    for source in found.sources.iter_mut().filter(|source| !source.is_header) {
        source.invocations = context.invocations(source.language, &source.text, &mut found.warnings);
    }
    found.invocation = match found.sources.first() {
        Some(source) => source.invocations.first().cloned(),
        None => context.invocations(Language::OpenCl, "", &mut Vec::new()).into_iter().next(),
    };

    warn_of_unread_code(&blocks, &scans, &linked_texts, &mut found);
    let mut seen = FxHashSet::default();
    found.warnings.retain(|warning| seen.insert(warning.clone()));
    found
}

/// Names the languages that we do not read and, where nothing was found, the places that we cannot look.
fn warn_of_unread_code(blocks: &[Block], scans: &[Scan], linked_texts: &[String], found: &mut Extracted) {
    let is_empty = found.sources.is_empty();
    let unread = blocks.iter().zip(scans).filter(|(block, scan)| {
        // Beside a source, prose that merely mentions another language is no loss.
        is_empty || (block.is_fenced && !block.is_output() && !scan.has_function())
    });
    let languages = unread.filter_map(|(block, _)| ForeignLanguage::detect(&block.tag, &block.text));
    for language in languages.chain(linked_texts.iter().filter_map(|text| ForeignLanguage::detect("", text))) {
        // Beside a source, these are what it compiled to.
        let is_output =
            matches!(language, ForeignLanguage::SpirvAssembly | ForeignLanguage::Ptx | ForeignLanguage::Mir);
        if is_empty || !is_output {
            found.warnings.push(format!("the report has {language}"));
        }
    }
    let mentions = |signs: &[&str]| blocks.iter().any(|block| signs.iter().any(|sign| block.text.contains(sign)));
    if is_empty && mentions(&["godbolt.org/z/", "godbo.lt/z/", "compiler-explorer.com/z/"]) {
        found.warnings.push("a short Compiler Explorer link holds no code; open it, and copy the source".into());
    }
    if is_empty && mentions(&["/files/", "attachment", "attached", "gist.github"]) {
        found.warnings.push("the code may be in an attachment; download that, and open it here".into());
    }
    if is_empty && found.warnings.is_empty() && blocks.len() > 1 {
        found.warnings.push("the report's code blocks have no whole function in OpenCL C or LLVM IR".into());
    }
}
