//! The fenced blocks of a Markdown document.

use std::ops::Range;
use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

pub(crate) struct Fence {
    pub(crate) info: String,
    pub(crate) source: String,
    /// Of the opening fence, counted from 1.
    pub(crate) line: u32,
    /// From the opening fence to the end of the closing one.
    pub(crate) range: Range<usize>,
}

pub(crate) fn is_markdown(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| ["md", "markdown", "mdx"].iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

pub(crate) fn fences(document: &str) -> Vec<Fence> {
    let (mut found, mut open) = (Vec::new(), None);
    let (mut line, mut counted) = (1, 0);
    for (event, range) in Parser::new_ext(document, Options::ENABLE_FOOTNOTES).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                line += document[counted..range.start].matches('\n').count() as u32;
                counted = range.start;
                open = Some(Fence { info: info.into_string(), source: String::new(), line, range });
            }
            Event::Text(text) => open.iter_mut().for_each(|fence| fence.source += &text),
            Event::End(TagEnd::CodeBlock) => found.extend(open.take()),
            _ => {}
        }
    }
    found
}
