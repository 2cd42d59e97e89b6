//! LLVM's FileCheck: patterns in one text that must match another, in order.

mod directives;
mod matching;
mod numbers;
mod pattern;
mod posix;

use std::ops::Range;

pub(crate) use directives::is_directive_line;

use super::Checked;

/// FileCheck's command line.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub check_file: String,
    pub input_file: Option<String>,
    pub(super) prefixes: Vec<String>,
    comment_prefixes: Vec<String>,
    implicit_nots: Vec<String>,
    definitions: Vec<String>,
    switches: Vec<String>,
}

const SWITCHES: [&str; 7] = [
    "strict-whitespace",
    "match-full-lines",
    "ignore-case",
    "enable-var-scope",
    "allow-deprecated-dag-overlap",
    "allow-empty",
    "allow-unused-prefixes",
];

impl Request {
    pub fn parse(args: &[String]) -> Result<Request, String> {
        let (mut request, mut words) = (Request::default(), args.iter());
        while let Some(word) = words.next() {
            let Some(flag) = word.strip_prefix('-').map(|flag| flag.trim_start_matches('-')) else {
                request.check_file = word.clone();
                continue;
            };
            let (name, joined) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
            let mut value =
                || joined.or_else(|| words.next().map(String::as_str)).ok_or(format!("{word} needs a value"));
            match name {
                "check-prefix" | "check-prefixes" => request.prefixes.extend(value()?.split(',').map(String::from)),
                "comment-prefixes" => request.comment_prefixes.extend(value()?.split(',').map(String::from)),
                "implicit-check-not" => request.implicit_nots.push(value()?.into()),
                "input-file" => request.input_file = Some(value()?.into()),
                "D" => request.definitions.push(value()?.into()),
                _ if name.starts_with('D') => request.definitions.push(flag[1..].into()),
                _ if SWITCHES.contains(&name) => {
                    request.switches.extend(joined.is_none_or(|on| on != "false").then(|| name.into()))
                }
                _ if name.starts_with("dump-input") || matches!(name, "v" | "vv" | "color") => {}
                _ => return Err(format!("FileCheck has no flag '{word}'")),
            }
        }
        for (list, usual) in [(&mut request.prefixes, &["CHECK"][..]), (&mut request.comment_prefixes, &["COM", "RUN"])]
        {
            if list.is_empty() {
                list.extend(usual.iter().map(|prefix| prefix.to_string()));
            }
        }
        Ok(request)
    }

    fn has(&self, switch: &str) -> bool {
        self.switches.iter().any(|known| known == switch)
    }

    /// Whether the blanks around a pattern are part of it.
    fn is_exact(&self) -> bool {
        self.has("strict-whitespace") && self.has("match-full-lines")
    }

    fn canonical(&self, text: &str) -> String {
        let mut characters: Vec<char> = text.replace("\r\n", "\n").chars().collect();
        if !self.has("strict-whitespace") {
            characters.iter_mut().filter(|c| matches!(c, '\t' | '\u{a0}')).for_each(|blank| *blank = ' ');
            characters.dedup_by(|next, last| (*last, *next) == (' ', ' '));
        }
        characters.into_iter().collect()
    }
}

/// What became of one check. Those after a failure, up to the next label, have no finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// In the check file, from 1.
    pub line: u32,
    /// `None` if it holds.
    pub problem: Option<String>,
    /// The bytes of the input that matched, or the line that came nearest.
    pub place: Option<Range<usize>>,
}

/// Failures are in the order in which LLVM's tool reports them. The error is for checks that cannot start.
pub fn file_check(request: &Request, checks: &str, input: &str) -> (Checked, Option<String>) {
    let mut checked = Checked {
        input: request.canonical(input),
        prefixes: request.prefixes.clone(),
        findings: Vec::new(),
        is_exact: request.is_exact(),
    };
    let error = match directives::read(request, &request.canonical(checks)) {
        Err((0, message)) => Some(message),
        Err((line, message)) => {
            checked.findings.push(Finding { line, problem: Some(message), place: None });
            None
        }
        Ok(_) if input.is_empty() && !request.has("allow-empty") => Some("FileCheck's input is empty".into()),
        Ok(directives) => matching::run(request, &directives, &checked.input, &mut checked.findings).err(),
    };
    (checked, error)
}
