//! Finds compilers' command lines, on lines of their own and inside sentences.

use crate::check::script;
use crate::{Invocation, Options, Target, Tool};

/// Far more than a reader could follow, and few enough to compare each with each.
const MAX_COMMANDS: usize = 64;

/// Other programs whose flags are much like those of one of LLVM's tools, with the target that they imply.
const RELATIVES: &[(&str, Tool, Option<Target>)] = &[
    ("clang-ocl", Tool::Clang, Some(Target::Amdgpu)),
    ("rga", Tool::Clang, Some(Target::Amdgpu)),
    ("hipcc", Tool::Clang, Some(Target::Amdgpu)),
    ("amdclang++", Tool::Clang, None),
    ("clspv", Tool::Clang, Some(Target::Spirv)),
    ("ocloc", Tool::Clang, None),
    ("poclcc", Tool::Clang, None),
    ("cloc.sh", Tool::Clang, Some(Target::Hsail)),
    ("dxc", Tool::Clang, Some(Target::Dxil)),
    ("clang-dxc", Tool::Clang, Some(Target::Dxil)),
    ("llvm-spirv", Tool::Llc, Some(Target::Spirv)),
];

/// Words that end a command in "llc -O0 works but -O2 fails", though a flag follows them.
const CONNECTIVES: &str = "and or but with without not vs versus then than to plus while using adding at for is the";

const OPENERS: [char; 9] = ['(', '[', '"', '\'', '“', '‘', '*', '<', '$'];

#[derive(Clone, PartialEq)]
pub(super) struct Command {
    /// `None` for our own command line.
    pub(super) tool: Option<Tool>,
    pub(super) invocation: Invocation,
}

#[derive(Default)]
pub(super) struct Found {
    pub(super) commands: Vec<Command>,
    /// The words outside them, without quotes and punctuation.
    pub(super) other_words: Vec<String>,
}

pub(super) fn find<'t>(texts: impl IntoIterator<Item = &'t str>) -> Found {
    let mut found = Found::default();
    for text in texts {
        let mut joined = text.replace("\\\n", " ");
        // A `RUN:` line's continuation repeats the mark, which would end the command.
        for mark in ["; RUN:", "// RUN:"] {
            joined = joined.replace(&format!("  {mark}"), " ");
        }
        for span in joined.split(['\n', '`']) {
            read_span(span, &mut found);
        }
    }
    found
}

/// A span is a line, or a part of one between backticks.
fn read_span(span: &str, found: &mut Found) {
    // On a line of its own, our command is a shell's, and may have a quoted file name with blanks in it.
    if let Some(command) = span.strip_prefix("kernelscope ").and_then(|args| parse(None, None, args)) {
        found.commands.extend((found.commands.len() < MAX_COMMANDS).then_some(command));
        return;
    }
    let words = split_words(span);
    let mut at = 0;
    while let Some(word) = words.get(at) {
        at += 1;
        let program = word.trim_start_matches(OPENERS).trim_end_matches(['"', '\'']);
        // Scripts keep a program's path in a variable such as `$LLVM_SPIRV`.
        let variable =
            word.starts_with('$').then(|| program.trim_matches(['{', '}']).to_ascii_lowercase().replace('_', "-"));
        let Some((tool, target)) = program_named(variable.as_deref().unwrap_or(program)) else {
            let parts = word.split(|c: char| c.is_whitespace() || "\"'“”‘’()[]*".contains(c));
            found
                .other_words
                .extend(parts.map(|part| without_punctuation(part).into()).filter(|part: &String| !part.is_empty()));
            continue;
        };
        let (args, length) = arguments(&words[at..]);
        at += length;
        let command =
            parse(tool, target, &args.join(" ")).filter(|_| args.iter().any(|arg| is_flag(arg) || is_file(arg)));
        if found.commands.len() < MAX_COMMANDS {
            found.commands.extend(command);
        }
    }
}

/// The tool that it is or resembles, and the target that it implies.
fn program_named(program: &str) -> Option<(Option<Tool>, Option<Target>)> {
    let name = program.rsplit(['/', '\\']).next()?.trim_end_matches(".exe");
    let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-');
    match RELATIVES.iter().find(|(known, ..)| *known == unversioned) {
        Some(&(_, tool, target)) => Some((Some(tool), target)),
        None if name == "kernelscope" => Some((None, None)),
        // `/opt` is a folder.
        None => Tool::from_program(program).filter(|_| program != "/opt").map(|tool| (Some(tool), None)),
    }
}

/// Splits at blanks, but for those inside the quotes of a flag. A quote anywhere else may be an apostrophe.
fn split_words(span: &str) -> Vec<&str> {
    let mut words: Vec<&str> = Vec::new();
    let mut rest = span.trim_start();
    while !rest.is_empty() {
        let mut end = rest.find(char::is_whitespace).unwrap_or(rest.len());
        let may_quote = is_flag(rest) || words.last().is_some_and(|&last| Invocation::takes_value(last));
        if let Some(open) = rest[..end].find(['"', '\'']).filter(|_| may_quote) {
            let is_opening = open == 0 || rest[..open].ends_with(['=', 'D']);
            let close = rest[open + 1..].find(&rest[open..=open]).map(|length| open + 1 + length);
            if let Some(close) = close.filter(|&close| is_opening && close >= end) {
                end = rest[close..].find(char::is_whitespace).map_or(rest.len(), |length| close + length);
            }
        }
        words.push(&rest[..end]);
        rest = rest[end..].trim_start();
    }
    words
}

/// The words that still belong to a command, and how many were read. Prose, a pipe or punctuation ends it.
fn arguments<'t>(words: &[&'t str]) -> (Vec<&'t str>, usize) {
    let mut args: Vec<&str> = Vec::new();
    for (index, &written) in words.iter().enumerate() {
        let word = without_punctuation(written);
        let previous = args.last().map_or("", |last| last.trim_matches('"'));
        let precedes_flag = words.get(index + 1).is_some_and(|next| is_flag(next));
        let is_connective = CONNECTIVES.split(' ').any(|known| word.eq_ignore_ascii_case(known));
        let is_redirection = |word: &str| word.starts_with(['<', '>']) || word.starts_with("2>");
        let belongs = is_flag(word)
            || is_redirection(word)
            || Invocation::takes_value(previous)
            || matches!(previous, "<" | ">" | "2>")
            || (program_named(word).is_none() && !word.starts_with(['|', '&', ';', '(', '#']))
                && (is_file(word) || word.starts_with('"') || word == "-" || (precedes_flag && !is_connective))
            || (index == 0 && matches!(word, "compile" | "run" | "opt"));
        if !belongs {
            return (args, index);
        }
        args.push(word);
        if word.len() < written.len() {
            return (args, index + 1);
        }
    }
    (args, words.len())
}

fn is_flag(word: &str) -> bool {
    let name = word.trim_start_matches(['"', '\'']).strip_prefix('-');
    name.is_some_and(|name| name.trim_start_matches('-').starts_with(char::is_alphanumeric))
}

fn is_file(word: &str) -> bool {
    let extension = word.trim_matches(['"', '\'']).rsplit_once('.').map_or("", |(_, extension)| extension);
    let has_extension = (1..=5).contains(&extension.len()) && extension.chars().all(|c| c.is_ascii_lowercase());
    has_extension || word.starts_with(['%', '/', '$'])
}

/// Takes off what belongs to the sentence: its punctuation, and brackets and quotes that the word did not open.
fn without_punctuation(mut word: &str) -> &str {
    // A word needs only a few rounds, and a run of brackets must not cost a count for each.
    for _ in 0..8 {
        let count = |mark: char| word.matches(mark).count();
        let Some(last) = word.chars().next_back().filter(|_| word != ".") else { break };
        let is_outside = match last {
            '.' | ',' | ':' | ';' | '!' | '?' | '*' | '”' | '’' => true,
            ')' => count(')') > count('('),
            ']' => count(']') > count('['),
            '"' | '\'' => count(last) % 2 == 1,
            _ => false,
        };
        if !is_outside {
            break;
        }
        word = &word[..word.len() - last.len_utf8()];
    }
    word
}

fn parse(tool: Option<Tool>, implied: Option<Target>, line: &str) -> Option<Command> {
    let args = script::first_command(line)?.words;
    let Some(tool) = tool else { return Some(Command { tool: None, invocation: parse_own(args)? }) };
    let mut invocation = Invocation::parse(tool, &args);
    invocation.architecture = invocation.architecture.or(implied);
    invocation.target = invocation.target.or(implied);
    // The language follows from each source, and the folders that the report's author had are not here.
    let mut flags = std::mem::take(&mut invocation.flags).into_iter();
    while let Some(flag) = flags.next() {
        match flag.as_str() {
            "-x" => _ = flags.next(),
            "-include" | "-I" => invocation.ignored.extend(flags.next().map(|value| format!("{flag} {value}"))),
            _ if flag.starts_with("-x") => {}
            _ => invocation.flags.push(flag),
        }
    }
    Some(Command { tool: Some(tool), invocation })
}

/// `kernelscope compile`, `opt` or `run`, whose compiler flags are kept as they are written.
fn parse_own(args: Vec<String>) -> Option<Invocation> {
    let mut words = args.into_iter();
    let subcommand = words.next().filter(|word| matches!(word.as_str(), "compile" | "opt" | "run"))?;
    let mut invocation = Invocation { target: (subcommand == "opt").then_some(Target::Ir), ..Invocation::default() };
    while let Some(word) = words.next() {
        let (name, joined) = word.split_once('=').map_or((word.as_str(), None), |(name, value)| (name, Some(value)));
        let mut value = || joined.map(String::from).or_else(|| words.next()).unwrap_or_default();
        match name {
            "--target" => invocation.target = Target::from_name(&value()),
            "--passes" => invocation.passes.extend(crate::invocation::pipeline(&value())),
            _ if !word.starts_with('-') => _ = invocation.input.get_or_insert(word),
            _ => {
                let mut taken = vec![word.clone()];
                let mut rest = words.by_ref().inspect(|value| taken.push(value.clone()));
                let is_ours = Options::default().accept(&word, &mut rest) == Ok(true);
                if is_ours { invocation.flags.extend(taken) } else { invocation.ignored.push(taken.join(" ")) }
            }
        }
    }
    Some(invocation)
}
