//! Tells code from prose, stack traces and compiler output, by what can stand at the top level of a file.

use std::ops::Range;

use super::strings;
use crate::language::without_comments;
use crate::{ForeignLanguage, Language};

/// How often a text may be read in all. Each bracket that is never closed costs a search to the end.
const MAX_READINGS: usize = 64;

/// Gives how many lines the entity at the start has, and takes what it reads from a budget of bytes.
type Entity = fn(&[&str], &mut usize) -> Option<usize>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum PieceKind {
    /// OpenCL C with a kernel, or a module with a function.
    Program,
    /// Functions in C, with no kernel.
    Helpers,
    /// Types, macros and constants in C.
    Declarations,
}

pub(super) struct Piece {
    pub(super) kind: PieceKind,
    pub(super) text: String,
}

/// What a text has beside its pieces of code.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Surroundings {
    Nothing,
    /// Lines that look like code, though they make no declaration that we know.
    Code,
    Prose,
    /// Both, or a host program.
    Mixed,
}

pub(super) struct Scan {
    pub(super) pieces: Vec<Piece>,
    pub(super) surroundings: Surroundings,
}

impl Scan {
    pub(super) fn has_function(&self) -> bool {
        self.pieces.iter().any(|piece| piece.kind != PieceKind::Declarations)
    }
}

/// Finds the code in a stretch of text. `tag` is a fenced block's language.
pub(super) fn scan(text: &str, tag: &str) -> Scan {
    let foreign = ForeignLanguage::detect("", text);
    // MIR opens with a stub of IR, which is not the case that its author means.
    if foreign == Some(ForeignLanguage::Mir) && text.contains("--- |") {
        return Scan { pieces: Vec::new(), surroundings: Surroundings::Mixed };
    }
    let lines: Vec<&str> = text.lines().collect();
    let ir_runs = runs(&lines, ir_entity);
    let mut pieces = modules(&lines, &ir_runs);
    let mut covered = if pieces.is_empty() { Vec::new() } else { ir_runs };
    let module_runs = covered.len();

    let code = without_comments(text);
    let embedded = strings::find(text).into_iter().filter(|text| has_kernel(text) && pieces.is_empty());
    let embedded: Vec<Piece> = embedded.map(|text| Piece { kind: PieceKind::Program, text }).collect();
    let is_host = !embedded.is_empty() || HOST_SIGNS.iter().any(|sign| code.contains(sign));
    for run in runs(&lines, c_declaration) {
        let text = dedented(&lines[run.clone()]);
        let later_modules = covered[..module_runs].partition_point(|module| module.end <= run.start);
        let is_in_module = later_modules < module_runs && covered[later_modules].contains(&run.start);
        if let Some(kind) = c_kind(&text, tag, is_host).filter(|_| !is_in_module) {
            pieces.push(Piece { kind, text });
            covered.push(run);
        }
    }
    let is_other_program =
        (is_host || foreign.is_some()) && pieces.iter().all(|piece| piece.kind != PieceKind::Program);
    let surroundings = match surroundings(&code, &covered) {
        Surroundings::Code if is_host || foreign.is_some() => Surroundings::Mixed,
        _ if is_other_program => Surroundings::Mixed,
        found => found,
    };

    // Where all is code, a line that we do not understand is no reason to cut it.
    let has = |kind: PieceKind| pieces.iter().any(|piece| piece.kind == kind);
    if surroundings <= Surroundings::Code && (has(PieceKind::Program) || has(PieceKind::Helpers)) {
        let kind = if has(PieceKind::Program) || has_kernel(&code) { PieceKind::Program } else { PieceKind::Helpers };
        pieces = vec![Piece { kind, text: dedented(&lines).trim_start_matches('\n').into() }];
    }
    pieces.extend(embedded);
    Scan { pieces, surroundings }
}

const HOST_SIGNS: [&str; 5] = ["clCreate", "clBuildProgram", "clEnqueue", "cl::", "int main("];

/// Each run with a function. Runs without one, such as attributes after a `...`, join the module beside them.
fn modules(lines: &[&str], runs: &[Range<usize>]) -> Vec<Piece> {
    let mut modules: Vec<Piece> = Vec::new();
    let mut waiting = String::new();
    for run in runs {
        let text = dedented(&lines[run.clone()]);
        if text.lines().any(|line| line.trim_start().starts_with("define ")) {
            modules.push(Piece { kind: PieceKind::Program, text: std::mem::take(&mut waiting) + &text });
        } else if !without_comments(&text).trim().is_empty() {
            let follows_function = text.starts_with(['!', 'a']) || text.starts_with("declare");
            match modules.last_mut().filter(|_| follows_function) {
                Some(module) => module.text += &text,
                None => waiting = text,
            }
        }
    }
    modules
}

/// `None` for a run that is not OpenCL C.
fn c_kind(text: &str, tag: &str, is_beside_host: bool) -> Option<PieceKind> {
    let code = without_comments(text);
    let is_host = HOST_SIGNS.iter().any(|sign| code.contains(sign));
    let outside_strings: String = code.split('"').step_by(2).collect();
    if is_host || ForeignLanguage::detect("", text).is_some() {
        None
    } else if has_kernel(&outside_strings) {
        Some(PieceKind::Program)
    } else if is_beside_host || ForeignLanguage::detect(tag, "").is_some() {
        None
    } else if !code.split('{').rev().skip(1).any(|before| before.trim_end().ends_with(')')) {
        Some(PieceKind::Declarations)
    } else if Language::from_name(tag) == Some(Language::OpenCl) && text.contains("kernel") {
        // A macro may stand for the keyword.
        Some(PieceKind::Program)
    } else {
        Some(PieceKind::Helpers)
    }
}

/// Classifies the lines of `code`, which has no comments, that lie outside the `covered` ranges.
fn surroundings(code: &str, covered: &[Range<usize>]) -> Surroundings {
    let mut lines: Vec<&str> = code.lines().map(str::trim).collect();
    for range in covered {
        let end = range.end.min(lines.len());
        lines[range.start.min(end)..end].fill("");
    }
    lines.retain(|line| !line.is_empty());
    let is_statement = |line: &&str| line.ends_with([';', '{', '}']) && !is_sentence(line);
    let may_be_code = |line: &&str| {
        let is_call = line.ends_with([')', ',', '\\'])
            && line.contains('(')
            && !line.contains([':', '`'])
            && !line.starts_with(['#', '$', '[']);
        is_statement(line) || (is_call && !is_sentence(line) && !line.contains(" -")) || is_macro_name(line)
    };
    if lines.is_empty() {
        Surroundings::Nothing
    } else if lines.iter().all(may_be_code) && !lines.iter().any(|line| line.starts_with('>')) {
        Surroundings::Code
    } else if lines.iter().any(is_statement) {
        Surroundings::Mixed
    } else {
        Surroundings::Prose
    }
}

/// Code hardly ever has this many words in a row with no operator or bracket between them.
fn is_sentence(line: &str) -> bool {
    const WORDS_IN_A_ROW: usize = 5;
    let words: Vec<&str> = line.split_whitespace().collect();
    let is_plain = |word: &&str| word.chars().all(|c| c.is_alphabetic() || c == '\'') && !is_opener(word);
    words.windows(WORDS_IN_A_ROW).any(|row| row.iter().all(is_plain))
}

fn is_macro_name(word: &str) -> bool {
    word.contains('_') && word.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// In HIP, `kernel` is a common name for a function, so the keyword is one that no bracket follows.
fn has_kernel(text: &str) -> bool {
    let is_keyword = |(at, keyword): (usize, &str)| {
        let before = text[..at].trim_end_matches("__");
        let after = &text[at + keyword.len()..];
        !before.ends_with(|c: char| c.is_alphanumeric() || c == '_')
            && after.starts_with(char::is_whitespace)
            && (before.trim_end().ends_with("void") || words(after).take(8).any(|word| word == "void"))
            && after.trim_start().starts_with(|c: char| c.is_alphabetic() || c == '_')
    };
    text.match_indices("kernel").any(is_keyword) && text.contains('{') && text.contains('}')
}

/// The macros, functions, types and constants that C code defines on lines with no indentation.
pub(super) fn defined_names(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| match line.strip_prefix("#define") {
        Some(rest) => words(rest).next(),
        None if line.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '}') => {
            let head = if line.starts_with("typedef") && line.ends_with(';') {
                line
            } else {
                line.split(['(', '=', '[', '{']).next()?
            };
            words(head).last().filter(|name| !is_opener(name))
        }
        None => None,
    })
}

/// The name of a module's first function, or of a program's first kernel, or else of its first function.
pub(super) fn first_function(text: &str, language: Language) -> Option<&str> {
    let name = if language == Language::LlvmIr {
        let definition = text.lines().find(|line| line.trim_start().starts_with("define "))?;
        words(definition.split_once('@')?.1).next()
    } else {
        let heads = || text.lines().filter(|line| !line.trim_start().starts_with(['/', '*', '#']));
        let kernel = heads().find(|line| words(line).any(|word| matches!(word, "kernel" | "__kernel")));
        let head = kernel.or_else(|| heads().find(|line| line.contains('(')))?;
        // Attributes have brackets too, but the name is the first other word before one that is not nested.
        let mut depth = 0;
        text[text.find(head)?..].split_inclusive(['(', ')']).find_map(|part| {
            let is_call = part.ends_with('(');
            let name = words(part).last().filter(|name| is_call && depth == 0 && !name.starts_with("__attribute"));
            depth += if is_call { 1 } else { -1 };
            name
        })
    };
    name.filter(|name| name.len() <= 40 && name.is_ascii())
}

/// The longest stretches of lines that are entities, or blank lines between them.
fn runs(lines: &[&str], entity: Entity) -> Vec<Range<usize>> {
    let mut budget = lines.iter().map(|line| line.len() + 1).sum::<usize>().saturating_mul(MAX_READINGS);
    let mut found: Vec<Range<usize>> = Vec::new();
    let mut continues = false;
    let mut at = 0;
    while at < lines.len() {
        if lines[at].trim().is_empty() {
            at += 1;
            continue;
        }
        let length = entity(&lines[at..], &mut budget);
        match (length, found.last_mut()) {
            (Some(length), Some(run)) if continues => run.end = at + length,
            (Some(length), _) => found.push(at..at + length),
            (None, _) => {}
        }
        continues = length.is_some();
        at += length.unwrap_or(1);
    }
    found
}

/// The lines without the indentation that they all have.
fn dedented(lines: &[&str]) -> String {
    let written = lines.iter().filter(|line| !line.trim().is_empty());
    let margin = written.map(|line| line.len() - line.trim_start_matches([' ', '\t']).len()).min().unwrap_or(0);
    lines.iter().flat_map(|line| [line.get(margin..).unwrap_or(""), "\n"]).collect()
}

/// How many lines it takes to close every bracket and reach a line that `is_end` accepts.
fn balanced(lines: &[&str], budget: &mut usize, comment: &str, is_end: fn(&str) -> bool) -> Option<usize> {
    const MAX_HEADER_LINES: usize = 12;
    let (mut depth, mut level_lines, mut in_comment) = (0, 0, false);
    for (index, line) in lines.iter().enumerate() {
        *budget = budget.checked_sub(line.len() + 1)?;
        let mut code = String::new();
        for (position, part) in line.split("/*").enumerate() {
            in_comment |= position > 0;
            let after = if in_comment { part.split_once("*/").map(|(_, after)| after) } else { Some(part) };
            in_comment = after.is_none();
            code.extend(after.unwrap_or("").split('"').step_by(2));
        }
        let code = code.split(comment).next().unwrap_or("").trim();
        depth += code.matches(['{', '(', '[']).count() as i64 - code.matches(['}', ')', ']']).count() as i64;
        level_lines += usize::from(depth == 0 && !in_comment);
        if depth < 0 || level_lines > MAX_HEADER_LINES || line.trim_start().starts_with(['^', '`']) {
            return None;
        }
        if depth == 0 && !in_comment && is_end(code) {
            return Some(index + 1);
        }
    }
    None
}

fn ir_entity(lines: &[&str], budget: &mut usize) -> Option<usize> {
    let line = lines[0].trim();
    let is_assignment =
        line.starts_with(['@', '!', '$']) && line.contains(" = ") || line.starts_with('%') && line.contains("= type");
    let is_keyword = ["target triple", "target datalayout", "source_filename", "attributes #", ";"]
        .iter()
        .any(|start| line.starts_with(start));
    match line.split_once(' ') {
        Some(("define", rest)) if rest.contains('@') => balanced(lines, budget, ";", |code| code.ends_with('}')),
        Some(("declare", rest)) if rest.contains('@') => balanced(lines, budget, ";", |_| true),
        _ => (is_assignment || is_keyword).then(|| balanced(lines, budget, ";", |_| true))?,
    }
}

fn c_declaration(lines: &[&str], budget: &mut usize) -> Option<usize> {
    const DIRECTIVES: [&str; 10] =
        ["define", "undef", "include", "pragma", "if", "ifdef", "ifndef", "elif", "else", "endif"];
    let line = lines[0].trim();
    if line.starts_with("//") {
        return Some(1);
    }
    if let Some(directive) = line.strip_prefix('#') {
        let length = || 1 + lines[..lines.len() - 1].iter().take_while(|line| line.trim_end().ends_with('\\')).count();
        return DIRECTIVES.contains(&words(directive).next()?).then(length);
    }
    if line.starts_with("/*") {
        return balanced(lines, budget, "//", |_| true);
    }
    let head = line.split(['(', '=', '{', '[', ';']).next()?;
    let first = words(head).next()?;
    // A sentence has more words before its first bracket than a declaration, or has punctuation there.
    let is_plain = head.chars().all(|c| c.is_alphanumeric() || " \t_*".contains(c))
        && line.starts_with(|c: char| c.is_alphabetic() || c == '_');
    let count = words(head).count();
    let has_own_type = (2..=3).contains(&count)
        && line[head.len()..].starts_with('(')
        && (!head.ends_with(' ') || line.ends_with('{'));
    (is_plain && (((is_opener(first) || is_macro_name(first)) && count <= 6) || has_own_type))
        .then(|| balanced(lines, budget, "//", |code| code.ends_with([';', '}'])))?
}

/// Whether a declaration in C can start with this word.
fn is_opener(word: &str) -> bool {
    const OPENERS: &str = "kernel void typedef struct union enum static inline const constant global extern attribute \
        unsigned bool char short int long half float double";
    let stem = word.trim_matches('_').trim_end_matches(|c: char| c.is_ascii_digit());
    OPENERS.split(' ').any(|opener| stem == opener || stem.strip_prefix('u') == Some(opener))
}
