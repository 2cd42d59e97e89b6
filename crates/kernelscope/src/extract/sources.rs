//! Makes named files of the pieces of code in a report.

use rustc_hash::FxHashSet;

use super::blocks::Block;
use super::code::{self, Piece, PieceKind, Scan};
use super::{MAX_SOURCES, Source, fragment};
use crate::{ForeignLanguage, Input, Language, Options, Program};

/// The sources in the order in which they appear, and then the headers that they include.
pub(super) fn gather(blocks: &[Block], scans: &[Scan], linked: &[String], warnings: &mut Vec<String>) -> Vec<Source> {
    if blocks.iter().any(|block| block.own_name().is_some()) {
        return own_sources(blocks);
    }
    let pieces = |kind: PieceKind| scans.iter().flat_map(|scan| &scan.pieces).filter(move |piece| piece.kind == kind);
    let headers = headers(blocks, pieces(PieceKind::Program));
    let helpers: Vec<&Piece> = scans
        .iter()
        .flat_map(|scan| &scan.pieces)
        .filter(|piece| piece.kind != PieceKind::Program)
        .filter(|piece| !headers.iter().any(|header| header.text.contains(piece.text.trim())))
        .take(MAX_SOURCES)
        .collect();

    let mut texts: Vec<String> =
        linked.iter().filter(|text| ForeignLanguage::detect("", text).is_none()).cloned().collect();
    texts.extend(pieces(PieceKind::Program).take(2 * MAX_SOURCES).map(|program| with_helpers(&program.text, &helpers)));
    if texts.is_empty() {
        let functions = helpers.iter().filter(|piece| piece.kind == PieceKind::Helpers);
        texts.extend(functions.map(|piece| with_helpers(&piece.text, &helpers)).filter(|text| is_opencl(text)));
    }
    if texts.is_empty() {
        texts.extend(blocks.iter().find_map(|block| fragment::as_function(&block.text)));
        if !texts.is_empty() {
            warnings.push("the report has instructions with no function, so @fragment was put around them".into());
        } else if blocks.iter().any(|block| fragment::has_instructions(&block.text)) {
            warnings.push("the report's LLVM IR has no whole function; complete it, and paste it by itself".into());
        }
    }
    let mut sources = named(texts);
    sources.extend(headers);
    sources
}

/// One of our own reports has each file whole and by name, with the compiled one first.
fn own_sources(blocks: &[Block]) -> Vec<Source> {
    let files = blocks.iter().filter_map(|block| Some((block.own_name()?, &block.text)));
    files.enumerate().map(|(index, (name, text))| Source { is_header: index > 0, ..file(name, text) }).collect()
}

fn file(name: &str, text: &str) -> Source {
    let text = text.trim_end().to_string() + "\n";
    Source {
        name: name.into(),
        language: Language::detect(name, &text),
        text,
        is_header: false,
        invocations: Vec::new(),
    }
}

/// Each different text, named after its first function.
pub(super) fn named(texts: impl IntoIterator<Item = String>) -> Vec<Source> {
    let mut sources: Vec<Source> = Vec::new();
    for text in texts {
        let mut source = file("", &text);
        if sources.iter().any(|known| known.text == source.text) {
            continue;
        }
        let stem = code::first_function(&text, source.language).unwrap_or("source");
        let extension = source.language.extension();
        let mut number = 1;
        source.name = format!("{stem}.{extension}");
        while sources.iter().any(|known| known.name == source.name) {
            number += 1;
            source.name = format!("{stem}-{number}.{extension}");
        }
        sources.push(source);
    }
    sources
}

/// The fenced blocks that a program includes, known by a file's name just before them or in their first comment.
fn headers<'p>(blocks: &[Block], programs: impl Iterator<Item = &'p Piece>) -> Vec<Source> {
    let mut wanted: Vec<&str> = programs.flat_map(|program| included_names(&program.text)).collect();
    let mut headers: Vec<Source> = Vec::new();
    let mut sought = FxHashSet::default();
    while let Some(name) = wanted.pop().filter(|_| sought.len() < MAX_SOURCES) {
        let is_meant = |block: &&Block| {
            let comment = block.text.lines().next().filter(|line| line.starts_with('/')).unwrap_or_default();
            let mut words = block.label.split(is_outside_name).chain(comment.split(is_outside_name));
            block.is_fenced
                && words.any(|word| word.trim_end_matches('.') == name)
                && !included_names(&block.text).any(|included| included == name)
        };
        if sought.insert(name)
            && let Some(block) = blocks.iter().take(2 * MAX_SOURCES).find(is_meant)
        {
            headers.push(Source { is_header: true, ..file(name, &block.text) });
            wanted.extend(included_names(&block.text));
        }
    }
    headers
}

fn is_outside_name(c: char) -> bool {
    !c.is_alphanumeric() && !"._-".contains(c)
}

/// Without their folders.
fn included_names(text: &str) -> impl Iterator<Item = &str> {
    let paths = text.lines().filter_map(|line| line.trim_start().strip_prefix("#include")?.split('"').nth(1));
    paths.filter_map(|path| path.rsplit('/').next()).take(MAX_SOURCES)
}

/// Puts before a program the pieces that define what it uses and lacks: prose often comes between the two.
fn with_helpers(program: &str, helpers: &[&Piece]) -> String {
    let mut text = program.to_string();
    if Language::detect("", program) != Language::OpenCl {
        return text;
    }
    // The helpers may need what the program includes.
    let is_preamble = |line: &&str| line.starts_with("#include") || line.starts_with("#pragma");
    let preamble: usize = program.split_inclusive('\n').take_while(is_preamble).map(str::len).sum();
    let mut used: FxHashSet<&str> = code::words(program).collect();
    let mut defined: FxHashSet<&str> = code::defined_names(program).collect();
    for helper in helpers.iter().rev() {
        if code::defined_names(&helper.text).any(|name| used.contains(name) && !defined.contains(name)) {
            text.insert_str(preamble, &format!("{}\n", helper.text));
            used.extend(code::words(&helper.text));
            defined.extend(code::defined_names(&helper.text));
        }
    }
    text
}

/// A function with no kernel may as well be the host's C or the compiler's C++.
fn is_opencl(text: &str) -> bool {
    const SIGNS: [&str; 7] =
        ["get_global_id", "get_local_id", "__global", "__local", "__constant", "__private", "float4"];
    code::words(text).any(|word| SIGNS.contains(&word))
        || Program::read(Input::new("helpers.cl", text), &Options::default()).is_valid()
}
