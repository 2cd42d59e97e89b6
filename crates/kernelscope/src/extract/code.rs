//! Tells code from prose, stack traces and compiler output, by what can stand at the top level of a file.

use super::strings;
use crate::Language;

/// How often a text may be read in all. Each bracket that is never closed costs a search to the end.
const MAX_READINGS: usize = 64;

/// Gives how many lines the entity at the start has, and takes what it reads from a budget of bytes.
type Entity = fn(&[&str], &mut usize) -> Option<usize>;

/// The sources in a stretch of text. `tag` is a fenced block's language.
pub(super) fn find(chunk: &str, tag: Option<&str>) -> Vec<String> {
    let lines: Vec<&str> = chunk.lines().collect();
    let modules = runs(&lines, ir_entity)
        .into_iter()
        .filter(|text| text.lines().any(|line| line.trim_start().starts_with("define ")));
    let is_tagged = tag.is_some_and(|tag| Language::from_name(tag) == Some(Language::OpenCl));
    let is_host = ["clCreate", "clBuildProgram", "cl::", "int main("].iter().any(|call| chunk.contains(call));
    let embedded: Vec<String> = strings::find(chunk).into_iter().filter(|text| has_kernel(text)).collect();
    let is_program = |text: &String| {
        let is_host = is_host || !embedded.is_empty() && text.contains('"');
        !is_host && (has_kernel(text) || (is_tagged && text.contains('{')))
    };
    let written: Vec<String> = runs(&lines, c_declaration).into_iter().filter(is_program).collect();
    modules.chain(written).chain(embedded).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn has_kernel(text: &str) -> bool {
    words(text).any(|word| matches!(word, "kernel" | "__kernel"))
        && words(text).any(|word| word == "void")
        && text.contains('{')
        && text.contains('}')
}

/// The name of a module's first function, or of a program's first kernel.
pub(super) fn first_function(text: &str, language: Language) -> Option<&str> {
    let name = if language == Language::LlvmIr {
        words(text.split_once("define ")?.1.split_once('@')?.1).next()
    } else {
        let is_head = |line: &&str| words(line).any(|word| matches!(word, "kernel" | "__kernel"));
        let head = text.lines().filter(|line| !line.trim_start().starts_with(['/', '*', '#'])).find(is_head)?;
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

/// The longest stretches of entities and blank lines.
fn runs(lines: &[&str], entity: Entity) -> Vec<String> {
    let mut budget = lines.iter().map(|line| line.len() + 1).sum::<usize>().saturating_mul(MAX_READINGS);
    let (mut found, mut at) = (Vec::new(), 0);
    while at < lines.len() {
        let (start, mut end) = (at, at);
        while let Some(length) = lines.get(at).and_then(|line| {
            if line.trim().is_empty() { (end > start).then_some(0) } else { entity(&lines[at..], &mut budget) }
        }) {
            at += length.max(1);
            end = if length > 0 { at } else { end };
        }
        let indent = |line: &&str| {
            Some(line.len() - line.trim_start_matches([' ', '\t']).len()).filter(|_| !line.trim().is_empty())
        };
        let margin = lines[start..end].iter().filter_map(indent).min().unwrap_or(0);
        found.extend(
            (end > start)
                .then(|| lines[start..end].iter().flat_map(|line| [line.get(margin..).unwrap_or(""), "\n"]).collect()),
        );
        at = at.max(start + 1);
    }
    found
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
    const OPENERS: &str = "kernel void typedef struct union enum static inline const constant global extern attribute \
        unsigned bool char short int long float double";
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
    let first = words(head).next()?.trim_matches('_').trim_end_matches(|c: char| c.is_ascii_digit());
    let is_opener = OPENERS.split(' ').any(|opener| first == opener || first.strip_prefix('u') == Some(opener));
    // A sentence has more words before its first bracket than a declaration, or has punctuation there.
    let is_plain = head.chars().all(|c| c.is_alphanumeric() || " \t_*".contains(c))
        && line.starts_with(|c: char| c.is_alphabetic() || c == '_');
    let count = words(head).count();
    let has_own_type = (2..=3).contains(&count)
        && line[head.len()..].starts_with('(')
        && (!head.ends_with(' ') || line.ends_with('{'));
    (is_plain && ((is_opener && count <= 6) || has_own_type))
        .then(|| balanced(lines, budget, "//", |code| code.ends_with([';', '}'])))?
}
