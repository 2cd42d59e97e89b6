//! Cuts a report into fenced blocks and the prose between them, without the marks of quoted mail.

use super::clean;
use crate::workbench::{OUTPUT_LABEL, SOURCE_LABEL};

#[derive(Default)]
pub(super) struct Block {
    pub(super) text: String,
    pub(super) is_fenced: bool,
    /// The language after the fence.
    pub(super) tag: String,
    /// The last line of prose before the fence, and what follows the tag.
    pub(super) label: String,
}

impl Block {
    pub(super) fn prose(text: String) -> Block {
        Block { text, ..Block::default() }
    }

    /// The file's name, if this is a source in one of our own reports.
    pub(super) fn own_name(&self) -> Option<&str> {
        self.label.strip_prefix(SOURCE_LABEL)?.split('`').nth(1)
    }

    /// Whether this is the output in one of our own reports, which may be IR and is no source.
    pub(super) fn is_output(&self) -> bool {
        self.label.trim() == OUTPUT_LABEL
    }
}

/// The opening line of a fenced block.
struct Fence<'t> {
    /// Three or more backticks or tildes.
    marks: &'t str,
    info: &'t str,
    is_quoted: bool,
}

impl<'t> Fence<'t> {
    fn opened_by(line: &'t str, is_quoted: bool) -> Option<Fence<'t>> {
        let line = line.trim();
        let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
        let info = line.trim_start_matches(mark);
        let marks = &line[..line.len() - info.len()];
        // A compiler underlines code with tildes, and the longer of those are no fence.
        let is_underline = mark == '~' && (marks.len() > 4 || info.contains(['^', '~']));
        (marks.len() >= 3 && !info.contains('`') && !is_underline).then_some(Fence {
            marks,
            info: info.trim(),
            is_quoted,
        })
    }
}

pub(super) fn split(report: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut block = Block::default();
    let mut open: Option<Fence<'_>> = None;
    for written in report.lines() {
        let line = if open.as_ref().is_none_or(|fence| fence.is_quoted) { unquoted(written) } else { written };
        if let Some(fence) = &open {
            // People close a fence at the end of the last line of code, too.
            let last = line.trim_end().strip_suffix(fence.marks).filter(|last| !last.ends_with(['^', '~']));
            block.text.extend([last.map_or(line, |last| last.trim_end_matches('`')), "\n"]);
            if last.is_some() {
                open = None;
                blocks.push(std::mem::take(&mut block));
            }
        } else if let Some(fence) = Fence::opened_by(line, line.len() < written.len()) {
            let (tag, rest) = fence.info.split_once([' ', ',', ':']).unwrap_or((fence.info, ""));
            let before = block.text.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
            let label = format!("{} {rest}", before.trim());
            let fenced = Block { text: String::new(), is_fenced: true, tag: tag.to_ascii_lowercase(), label };
            blocks.push(std::mem::replace(&mut block, fenced));
            open = Some(fence);
        } else {
            block.text.extend([line, "\n"]);
        }
    }
    blocks.push(block);
    for block in blocks.iter_mut().filter(|block| block.own_name().is_none()) {
        if block.text.lines().all(|line| line.is_empty() || line.starts_with('>')) {
            block.text = block.text.lines().flat_map(|line| [unquoted(line), "\n"]).collect();
        }
        if let Some(cleaned) = clean(&block.text) {
            block.text = cleaned;
        }
    }
    blocks
}

/// The line without its `> `, `>> ` or `> > `.
fn unquoted(mut line: &str) -> &str {
    while let Some(rest) =
        line.strip_prefix('>').or_else(|| line.strip_prefix(" >").filter(|rest| !rest.starts_with(['>', '='])))
    {
        line = rest.strip_prefix(' ').unwrap_or(rest);
    }
    line
}
