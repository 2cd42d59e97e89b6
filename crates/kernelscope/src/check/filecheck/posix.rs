//! POSIX's regular expressions, as LLVM's FileCheck has them, on top of a library that has Perl's.
//!
//! The two differ in syntax, and in which match they choose. Perl takes the first alternative that leads to a match.
//! POSIX takes the longest match, and within it the longest for each piece, from left to right.

use std::ops::Range;

use regex_automata::nfa::thompson::{self, pikevm::PikeVM};
use regex_automata::util::syntax;
use regex_automata::{Anchored, Input, MatchKind};
pub(super) use regex_syntax::escape;
use rustc_hash::FxHashSet;

/// The most memory for one compiled pattern. A search is linear in it and in the input.
const MAX_REGEX_BYTES: usize = 1 << 20;
/// Sharing a match out among the pieces can take exponential time, so it may read only this much.
const MAX_WORK_BYTES: usize = 50 << 20;
/// Sharing recurses once for each.
const MAX_PIECES: usize = 500;

pub(super) struct Piece {
    /// In the library's syntax.
    pub(super) regex: String,
    /// The index of an earlier piece, whose text this one must repeat.
    pub(super) repeats: Option<usize>,
    /// Whether the caller needs its text.
    pub(super) is_captured: bool,
}

pub(super) struct Match {
    pub(super) whole: Range<usize>,
    /// Each piece's text, if any is captured.
    pub(super) pieces: Vec<Range<usize>>,
}

/// The leftmost and longest match of the pieces, one after the other.
pub(super) fn find(pieces: &[Piece], text: &str, ignores_case: bool) -> Result<Option<Match>, String> {
    let source: String = pieces.iter().map(|piece| format!("(?:{})", piece.regex)).collect();
    let mut leftmost = Regex::new(&source, MatchKind::LeftmostFirst, ignores_case)?;
    let mut longest = Regex::new(&source, MatchKind::All, ignores_case)?;
    let mut sharing = Sharing::new(pieces, text, ignores_case)?;
    let mut from = 0;
    while let Some(Range { start, .. }) = leftmost.search(Input::new(text).range(from..)) {
        // A repeat has its original's expression in `source`, so not every match of that is one of the pieces.
        let mut limit = Some(text.len());
        while let Some(end) = limit.and_then(|limit| longest.end_of_longest(text, start..limit)) {
            if sharing.pieces.is_empty() || sharing.share(start..end)? {
                return Ok(Some(Match { whole: start..end, pieces: sharing.ranges }));
            }
            limit = (end > start).then(|| end - 1);
        }
        let Some(first) = text[start..].chars().next() else { break };
        from = start + first.len_utf8();
    }
    Ok(None)
}

struct Regex {
    machine: PikeVM,
    cache: thompson::pikevm::Cache,
}

impl Regex {
    fn new(source: &str, kind: MatchKind, ignores_case: bool) -> Result<Regex, String> {
        let machine = PikeVM::builder()
            .configure(PikeVM::config().match_kind(kind))
            .syntax(syntax::Config::new().multi_line(true).case_insensitive(ignores_case))
            .thompson(thompson::Config::new().nfa_size_limit(Some(MAX_REGEX_BYTES)))
            .build(source)
            .map_err(|error| match error.size_limit() {
                Some(_) => "the regular expression is over the size limit",
                None => "the regular expression is not valid",
            })?;
        Ok(Regex { cache: machine.create_cache(), machine })
    }

    fn search(&mut self, input: Input<'_>) -> Option<Range<usize>> {
        self.machine.find(&mut self.cache, input).map(|found| found.range())
    }

    /// For [`MatchKind::All`]: of the matches that start where `within` does and lie in it. `^` and `$` see all of `text`.
    fn end_of_longest(&mut self, text: &str, within: Range<usize>) -> Option<usize> {
        self.search(Input::new(text).range(within).anchored(Anchored::Yes)).map(|found| found.end)
    }
}

/// Shares a match out among the pieces, by backtracking.
struct Sharing<'a> {
    /// Empty if no piece is captured.
    pieces: Vec<(Regex, Option<usize>)>,
    text: &'a str,
    ignores_case: bool,
    ranges: Vec<Range<usize>>,
    /// The pieces from this one on include no repeat, so whether they fit does not depend on the earlier ones.
    first_independent: usize,
    /// The index of such a piece, with a stretch that it and the later ones cannot fill.
    dead_ends: FxHashSet<(usize, Range<usize>)>,
    work: usize,
}

impl<'a> Sharing<'a> {
    fn new(all: &[Piece], text: &'a str, ignores_case: bool) -> Result<Sharing<'a>, String> {
        let needed = if all.iter().any(|piece| piece.is_captured) { all } else { &[] };
        if needed.len() > MAX_PIECES {
            return Err(format!("a pattern with variables can have at most {MAX_PIECES} parts"));
        }
        let mut pieces = Vec::new();
        for piece in needed {
            pieces.push((Regex::new(&piece.regex, MatchKind::All, ignores_case)?, piece.repeats));
        }
        let first_independent = all.iter().rposition(|piece| piece.repeats.is_some()).map_or(0, |last| last + 1);
        let dead_ends = FxHashSet::default();
        Ok(Sharing { pieces, text, ignores_case, ranges: Vec::new(), first_independent, dead_ends, work: 0 })
    }

    /// Whether the pieces that have no range yet can fill `rest` exactly. If so, they get their ranges.
    fn share(&mut self, rest: Range<usize>) -> Result<bool, String> {
        let index = self.ranges.len();
        if index == self.pieces.len() {
            return Ok(rest.is_empty());
        }
        if index >= self.first_independent && !self.dead_ends.insert((index, rest.clone())) {
            return Ok(false);
        }
        let mut limit = Some(rest.end);
        while let Some(end) = limit.and_then(|limit| self.end_of_piece(index, rest.start..limit)) {
            self.work += end - rest.start + 1;
            if self.work > MAX_WORK_BYTES {
                return Err("the pattern takes too long to match".into());
            }
            self.ranges.push(rest.start..end);
            if self.share(end..rest.end)? {
                return Ok(true);
            }
            self.ranges.pop();
            limit = (end > rest.start).then(|| end - 1);
        }
        Ok(false)
    }

    fn end_of_piece(&mut self, index: usize, within: Range<usize>) -> Option<usize> {
        let (regex, repeats) = &mut self.pieces[index];
        let Some(original) = *repeats else { return regex.end_of_longest(self.text, within) };
        let wanted = &self.text.as_bytes()[self.ranges[original].clone()];
        let found = self.text.as_bytes()[within.clone()].get(..wanted.len())?;
        let is_repeat = found == wanted || (self.ignores_case && found.eq_ignore_ascii_case(wanted));
        is_repeat.then_some(within.start + wanted.len())
    }
}

/// From POSIX's extended syntax, in which nothing but a literal newline or `[[:space:]]` crosses a line.
pub(super) fn translate(posix: &str) -> Result<String, String> {
    let (mut regex, mut rest) = (String::new(), posix);
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        match c {
            '\\' => {
                let escaped = rest.chars().next().ok_or("a regular expression ends in a backslash")?;
                rest = &rest[escaped.len_utf8()..];
                regex += &escape(&escaped.to_string());
            }
            '(' => regex += "(?:",
            '{' => match rest
                .split_once('}')
                .filter(|(bounds, _)| bounds.starts_with(|first: char| first.is_ascii_digit()))
            {
                Some((bounds, after)) => (regex, rest) = (format!("{regex}{{{bounds}}}"), after),
                None => regex += "\\{",
            },
            '}' | ']' => regex.extend(['\\', c]),
            '[' => regex += &bracket(&mut rest).ok_or("a '[' in a regular expression is not closed")?,
            _ => regex.push(c),
        }
    }
    Ok(regex)
}

fn bracket(rest: &mut &str) -> Option<String> {
    let negated = rest.strip_prefix('^').map(|after| *rest = after).is_some();
    let mut members = String::new();
    while members.is_empty() || !rest.starts_with(']') {
        let length = if rest.starts_with("[:") { rest.find(":]")? + 2 } else { rest.chars().next()?.len_utf8() };
        let member;
        (member, *rest) = rest.split_at(length);
        let is_range = member == "-" && !members.is_empty() && !rest.starts_with(']');
        members += &if is_range || member.len() > 1 { member.into() } else { escape(member) };
    }
    *rest = &rest[1..];
    Some(format!("[{}{members}]", if negated { "^\\n" } else { "" }))
}
