//! The difference between two listings, without what is mere renumbering.
//!
//! Lines are aligned with their registers and names masked. Two aligned lines then count as the same only if their
//! operands are known to correspond: see [`names`] and [`registers`]. Where that is in doubt, both lines are shown.
//! Directives are compared too, and one that differs is shown even where the others are hidden. So a diff with no
//! marked line means that the two listings do the same.

mod names;
mod registers;

use imara_diff::{Algorithm, InternedInput};
use ir::listing::{Line, LineKind, Operand, Role};
use ir::{Listing, Sources};
use serde::Serialize;

use super::Code;
use super::code::Filter;
use super::message::source_line;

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
    /// Not even a name or a comment differs.
    pub is_identical: bool,
}

/// One of the two listings, with the sources that its spans refer to.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub listing: &'a Listing,
    pub sources: &'a Sources,
}

/// A line of either listing, or one of each that the alignment has paired.
struct Row<'a> {
    old: Option<Line<'a>>,
    new: Option<Line<'a>>,
    /// The lines are paired, but their operands may not correspond.
    is_in_doubt: bool,
}

impl<'a> Row<'a> {
    /// The old line, then the new one.
    fn lines(&self) -> [Option<Line<'a>>; 2] {
        [self.old, self.new]
    }

    fn pair(&self) -> Option<(Line<'a>, Line<'a>)> {
        self.old.zip(self.new)
    }

    fn starts_function(&self) -> bool {
        self.lines().iter().flatten().any(|line| line.kind.starts_function())
    }
}

/// The registers and names of two paired lines, side by side. Their masks are equal, so both have as many.
fn operand_pairs<'a>(old: &Line<'a>, new: &Line<'a>) -> impl Iterator<Item = (&'a Operand, &'a Operand)> + use<'a> {
    let renamable = |line: &Line<'a>| line.operands.iter().filter(|operand| operand.is_renamable());
    renamable(old).zip(renamable(new))
}

pub(super) fn diff(old: Side<'_>, new: Side<'_>, hides_directives: bool) -> Diff {
    let mut rows = align(old.listing, new.listing);
    let is_identical = old.listing.text() == new.listing.text();
    if !is_identical {
        names::check(&mut rows, [old.listing.syntax(), new.listing.syntax()]);
        for function in rows.chunk_by_mut(|_, next| !next.starts_function()) {
            registers::check(function);
        }
    }
    let shown = mark(&rows, old.sources, new.sources, hides_directives);
    Diff { is_identical, ..fold(&shown, Code::empty_like(new.listing)) }
}

/// Comments take no part: those of the new listing stay in their place, and the old ones are left out.
fn align<'a>(old: &'a Listing, new: &'a Listing) -> Vec<Row<'a>> {
    let has_meaning = |line: &Line<'_>| line.kind != LineKind::Comment;
    let mut input = InternedInput::default();
    input.update_before(old.lines().filter(has_meaning).map(masked));
    input.update_after(new.lines().filter(has_meaning).map(masked));
    let alignment = imara_diff::Diff::compute(Algorithm::Myers, &input);

    let row = |old, new| Row { old, new, is_in_doubt: false };
    let mut rows = Vec::new();
    let mut old_lines = old.lines().filter(has_meaning).zip(0..).peekable();
    let mut new_index = 0;
    for line in new.lines() {
        while let Some((removed, _)) = old_lines.next_if(|&(_, index)| alignment.is_removed(index)) {
            rows.push(row(Some(removed), None));
        }
        let is_paired = has_meaning(&line) && !alignment.is_added(new_index);
        let partner = old_lines.next_if(|_| is_paired).map(|(partner, _)| partner);
        rows.push(row(partner, Some(line)));
        new_index += u32::from(has_meaning(&line));
    }
    rows.extend(old_lines.map(|(removed, _)| row(Some(removed), None)));
    rows
}

/// The line without its indentation and remarks, and with only the role and size of each register and name.
fn masked(line: Line<'_>) -> String {
    let mut mask = String::new();
    let mut copied = line.text.len() - line.text.trim_start().len();
    for operand in line.operands {
        let range = line.range_of(operand);
        if operand.is_renamable() {
            mask += &line.text[copied..range.start];
            if let Some(registers) = operand.registers() {
                // The letters tell the register file.
                mask.extend(line.spelling_of(operand).chars().filter(char::is_ascii_alphabetic));
                mask.push(char::from(registers.count));
            }
            // No line has a line break of its own, so no text can be taken for an operand.
            mask.extend(['\n', char::from(operand.role as u8)]);
            copied = range.end;
        } else if operand.role == Role::Remark {
            mask += &line.text[copied..range.start];
            copied = range.end;
        }
    }
    mask + &line.text[copied..]
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Same,
    Removed,
    Added,
}

struct Shown<'a> {
    mark: Mark,
    text: &'a str,
    origin: u32,
}

fn mark<'a>(rows: &[Row<'a>], old_sources: &Sources, new_sources: &Sources, hides_directives: bool) -> Vec<Shown<'a>> {
    let mut filter = Filter::new(hides_directives);
    let mut shown = Vec::new();
    let mut show = |mark: Mark, line: Line<'a>| {
        let sources = if mark == Mark::Removed { old_sources } else { new_sources };
        shown.push(Shown { mark, text: line.text, origin: source_line(line.span, sources) });
    };
    for row in rows {
        let is_kept = row.new.is_some_and(|line| filter.keeps(&line));
        match row.new {
            Some(line) if line.kind == LineKind::Comment || (row.old.is_some() && !row.is_in_doubt) => {
                if is_kept {
                    show(Mark::Same, line);
                }
            }
            _ => {
                if let Some(line) = row.old {
                    show(Mark::Removed, line);
                }
                if let Some(line) = row.new {
                    show(Mark::Added, line);
                }
            }
        }
    }
    shown
}

/// Puts one line in place of each long run of unchanged ones.
fn fold(lines: &[Shown<'_>], code: Code) -> Diff {
    let mut diff = Diff { code, ..Diff::default() };
    for run in lines.chunk_by(|a, b| a.mark == b.mark) {
        let is_long = run[0].mark == Mark::Same && run.len() > 3 * CONTEXT && run.len() < lines.len();
        let hidden = if is_long { CONTEXT..run.len() - CONTEXT } else { 0..0 };
        for (index, line) in run.iter().enumerate() {
            if !hidden.contains(&index) {
                diff.code.push(line.text, line.origin);
                diff.marks.push(match line.mark {
                    Mark::Same => ' ',
                    Mark::Removed => '-',
                    Mark::Added => '+',
                });
            } else if index == hidden.start {
                diff.code.push(&format!("{} unchanged lines", hidden.len()), 0);
                diff.marks.push('~');
            }
            diff.added += u32::from(line.mark == Mark::Added);
            diff.removed += u32::from(line.mark == Mark::Removed);
        }
    }
    diff
}
