//! The difference between two listings, without what is mere renumbering.
//!
//! Lines are aligned with their registers, ids and labels masked. A pair of aligned lines is the same only if
//! it uses the names that earlier pairs defined together, so swapped operands still show.

use imara_diff::{Algorithm, InternedInput};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Code;
use super::syntax::{is_block_name, label, mnemonic, tokens};

/// How many unchanged lines stay on each side of a change.
const CONTEXT: usize = 4;

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Diff {
    pub code: Code,
    /// A character for each line: `+`, `-`, a space, or `~` for one that stands for many unchanged lines.
    pub marks: String,
    pub added: u32,
    pub removed: u32,
}

type Line<'a> = (&'a str, u32);

pub fn diff(old: &Code, new: &Code) -> Diff {
    let [old, new] = [old, new].map(|code| code.lines().collect::<Vec<_>>());
    let mut input = InternedInput::default();
    input.update_before(old.iter().map(|line| masked(line.0)));
    input.update_after(new.iter().map(|line| masked(line.0)));
    let alignment = imara_diff::Diff::compute(Algorithm::Myers, &input);
    let (mut rows, mut renaming, mut left, mut right) = (Vec::new(), Renaming::default(), 0, 0);
    while left < old.len() || right < new.len() {
        if left < old.len() && alignment.is_removed(left as u32) {
            renaming.forget(0, old[left].0);
            rows.push(('-', old[left]));
            left += 1;
        } else if right < new.len() && alignment.is_added(right as u32) {
            renaming.forget(1, new[right].0);
            rows.push(('+', new[right]));
            right += 1;
        } else {
            if renaming.explains(old[left].0, new[right].0) {
                rows.push((' ', new[right]));
            } else {
                rows.extend([('-', old[left]), ('+', new[right])]);
            }
            (left, right) = (left + 1, right + 1);
        }
    }
    fold(&rows)
}

fn fold(rows: &[(char, Line<'_>)]) -> Diff {
    let mut diff = Diff::default();
    for run in rows.chunk_by(|a, b| a.0 == b.0) {
        let is_long = run[0].0 == ' ' && run.len() > 3 * CONTEXT && run.len() < rows.len();
        let hidden = if is_long { CONTEXT..run.len() - CONTEXT } else { 0..0 };
        for (index, &(mark, (line, origin))) in run.iter().enumerate() {
            if !hidden.contains(&index) {
                diff.code.push(line, origin);
                diff.marks.push(mark);
            } else if index == hidden.start {
                diff.code.push(&format!("{} unchanged lines", hidden.len()), 0);
                diff.marks.push('~');
            }
            diff.added += u32::from(mark == '+');
            diff.removed += u32::from(mark == '-');
        }
    }
    diff
}

/// What is left of a name that the compiler chose, once its number is gone.
fn class(token: &str) -> Option<&str> {
    let stem = token.trim_end_matches(|c: char| c.is_ascii_digit() || "[:]_.".contains(c));
    match stem {
        _ if is_block_name(token) => Some("%"),
        "s" | "v" | "$c" | "$s" | "$d" | "$q" | "!" | "#" if stem != token => Some(stem),
        _ => (token.starts_with('%') && !is_spelled(token)).then_some("%"),
    }
}

/// The names of types, and the ids of SPIR-V's constants, spell what they are.
fn is_spelled(name: &str) -> bool {
    let element = name[1..].trim_start_matches('v').trim_start_matches(|c: char| c.is_ascii_digit());
    let scalars = ["uchar", "ushort", "uint", "ulong", "half", "float", "double", "bool", "true", "false", "null"];
    scalars.contains(&element.split('_').next().unwrap_or("")) || name.starts_with("%_") || name.starts_with("%dx.")
}

fn masked(line: &str) -> String {
    let text = line.trim();
    if label(text).is_some_and(|name| name.parse::<u32>().is_ok()) {
        return ":".into();
    }
    tokens(text).map(|token| class(token).unwrap_or(token)).collect()
}

fn names(line: &str) -> impl Iterator<Item = &str> {
    tokens(line).filter(|token| class(token).is_some())
}

/// The name that a line gives a new value.
fn defined(line: &str) -> Option<&str> {
    let operation = mnemonic(line);
    let only_reads = ["store", "write", "st_", "cbr", "exp", "_cmp"].iter().any(|part| operation.contains(part));
    names(line).next().filter(|name| line.contains(" = ") || !(only_reads || name.starts_with('%')))
}

/// For each side, what its names are called on the other.
#[derive(Default)]
struct Renaming<'a>([FxHashMap<&'a str, &'a str>; 2]);

impl<'a> Renaming<'a> {
    fn forget(&mut self, side: usize, line: &str) {
        if let Some(name) = defined(line) {
            self.0[side].remove(name);
        }
    }

    fn explains(&mut self, old: &'a str, new: &'a str) -> bool {
        if old.starts_with("define ") {
            *self = Renaming::default();
        }
        let mut pairs = names(old).zip(names(new));
        let definition = defined(old).and_then(|_| pairs.next());
        let mut agrees = true;
        for (left, right) in pairs {
            agrees &= *self.0[0].entry(left).or_insert(right) == right;
            agrees &= *self.0[1].entry(right).or_insert(left) == left;
        }
        if let Some((left, right)) = definition {
            self.0[0].insert(left, right);
            self.0[1].insert(right, left);
        }
        agrees || old == new
    }
}
